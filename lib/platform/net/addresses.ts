import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { NotSentError } from "../../core/errors";

/** Link-local ranges, and the metadata services that clouds keep outside them. */
const FORBIDDEN = [
  "169.254.0.0/16",
  "100.100.100.200/32",
  "168.63.129.16/32",
  "192.0.0.192/32",
  "fe80::/10",
  "fd00:ec2::/32",
  "fd20:ce::254/128",
].map((range) => ipaddr.parseCIDR(range));

const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Loopback and private addresses are allowed, because Reins exists to call an organization's own systems. */
export function isForbiddenAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  let address = ipaddr.process(text);
  if (address.kind() === "ipv6" && address.match(NAT64))
    address = ipaddr.fromByteArray(address.toByteArray().slice(12));
  return FORBIDDEN.some((range) => range[0].kind() === address.kind() && address.match(range));
}

export const forbiddenAddressError = (address: string): NotSentError | undefined =>
  isForbiddenAddress(address)
    ? new NotSentError("forbidden", `Reins does not call ${address}: it is a link-local or cloud-metadata address.`)
    : undefined;

/** Checks the addresses that the socket will really use, so a name cannot resolve differently after the check. */
export const guardedLookup: LookupFunction = (hostname, options, callback) =>
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    callback(addresses.map(forbiddenAddressError).find(Boolean) ?? null, found, family);
  });
