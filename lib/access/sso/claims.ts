import { groupName } from "../../core/definitions/fields";
import { isObject, type Json, type JsonObject } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { email, isReserved } from "../credentials";
import type { SsoSettings } from "./settings";

/** What the provider says about a person: the ID token's claims, and userinfo's where the token has none. */
export type Claims = JsonObject & { iss: string; sub: string };

export type Profile = {
  name?: string;
  /** Set only if the address counts as verified. */
  email?: string;
  /** The provider itself said that the address is verified. */
  isConfirmed: boolean;
  groups: string[];
};

const own = (value: Json | undefined, key: string) =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** A claim's name may hold dots, as a URL does. Otherwise they lead into an object, as in `realm_access.roles`. */
export const claimAt = (claims: JsonObject, name: string): Json | undefined =>
  own(claims, name) ?? name.split(".").reduce<Json | undefined>(own, claims);

export const lacksClaims = (idToken: Claims, { groupsClaim }: SsoSettings): boolean =>
  ["name", "email", "email_verified", groupsClaim].some((name) => name && claimAt(idToken, name) === undefined);

/** `email_verified` is taken only from a source that names the same address. */
export function mergeClaims(idToken: Claims, userinfo: JsonObject): Claims {
  const { email_verified: _, ...merged } = { ...userinfo, ...idToken };
  const source = [idToken, userinfo].find((each) => each.email === merged.email && "email_verified" in each);
  return { ...merged, ...(source && { email_verified: source.email_verified }) };
}

function nameOf(claims: Claims): string | undefined {
  const names = [claims.name, claims.preferred_username, claims.email].filter((each) => typeof each === "string");
  return names
    .map((text) =>
      text
        .slice(0, LIMITS.nameLength)
        .replace(/\p{Cc}/gu, " ")
        .toWellFormed()
        .trim(),
    )
    .find(Boolean);
}

export function profileOf(claims: Claims, { groupsClaim, trustEmails }: SsoSettings): Profile {
  // Some providers send the flag as text.
  const isConfirmed = claims.email_verified === true || claims.email_verified === "true";
  const isVerified = isConfirmed || (trustEmails && claims.email_verified === undefined);
  const address = email.safeParse(claims.email).data;
  // Some providers send a single group without a list.
  const groups = groupsClaim ? [claimAt(claims, groupsClaim)].flat() : [];
  return {
    name: nameOf(claims),
    email: isVerified && address && !isReserved(address) ? address : undefined,
    isConfirmed,
    groups: [...new Set(groups.flatMap((group) => groupName.safeParse(group).data ?? []))],
  };
}
