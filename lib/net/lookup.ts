import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Refusal } from "../core/refusal";
import { isForbiddenAddress } from "./addresses";

export const refusalOf = (address: string): Refusal | undefined =>
  isForbiddenAddress(address)
    ? new Refusal("forbidden", `Reins does not call ${address}: it is a link-local or cloud-metadata address.`)
    : undefined;

/** Checks the very addresses that the socket will use, so a name cannot resolve differently after the check. */
export const guardedLookup: LookupFunction = (hostname, options, callback) =>
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    callback(addresses.map(refusalOf).find(Boolean) ?? null, found, family);
  });
