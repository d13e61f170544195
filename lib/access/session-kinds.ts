import { randomBytes } from "node:crypto";

/** A session's token begins with how its person signed in. After a password it has no prefix. */
const PREFIXES = { link: "link_", sso: "single-sign-on-" };

export type SessionKind = keyof typeof PREFIXES | "password";

export const newSessionToken = (kind: keyof typeof PREFIXES): string =>
  PREFIXES[kind] + randomBytes(24).toString("base64url");

export const sessionKindOf = (token: string): SessionKind =>
  token.startsWith(PREFIXES.link) ? "link" : token.startsWith(PREFIXES.sso) ? "sso" : "password";

/** Filters for the table of sessions. */
export const SSO_SESSIONS = { token: { startsWith: PREFIXES.sso } };
export const PASSWORD_SESSIONS = { NOT: Object.values(PREFIXES).map((startsWith) => ({ token: { startsWith } })) };
