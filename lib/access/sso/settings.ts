import { z } from "zod";
import { groupName, httpUrl, secret } from "../../core/definitions/fields";
import { invalid } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { SSO_DEFAULTS } from "../../core/sso";
import { type Queries, readSetting, writeSetting } from "../../store/database";
import type { Vault } from "../../store/vault";

const SETTING = "sso";

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((text) => text.replace(/^@/, ""))
  .regex(/^[a-z\d][a-z\d.-]{0,252}$/, "Expected a domain such as example.com");

export const ssoInput = z.strictObject({
  name: z.string().trim().max(60).default("").describe("The provider's name on the sign-in button."),
  issuer: httpUrl
    .max(1000)
    // Many providers show the address of the discovery document, and not the issuer.
    .overwrite((text) => text.replace(/\/\.well-known\/openid-configuration$/, ""))
    .refine((text) => !text.includes("/.well-known/"), "Leave out the part from /.well-known on"),
  clientId: z.string().trim().min(1).max(1000),
  clientSecret: secret.optional().describe("Write-only. Left out, it is kept, unless the issuer changes."),
  scopes: z.string().trim().max(1000).default(SSO_DEFAULTS.scopes).describe("Separated by spaces."),
  groupsClaim: z.string().trim().max(200).default(SSO_DEFAULTS.groupsClaim).describe("Empty: no groups are read."),
  allowedDomains: z.array(domain).max(200).default([]).describe("Empty: everyone whom the provider lets in."),
  trustEmails: z.boolean().default(false).describe("Count an address as verified if `email_verified` is missing."),
  adminGroups: z.array(groupName).max(200).default([]).describe("The people in these groups are admins."),
  passwords: z.boolean().default(true).describe("False turns off passwords, invitations and reset links."),
});

export type SsoInput = z.output<typeof ssoInput>;

export type SsoSettings = Required<SsoInput>;

/** `db` may be a transaction. */
export type SsoStores = { db: Queries; vault: Vault };

export async function readSso({ db, vault }: SsoStores): Promise<SsoSettings | undefined> {
  const sealed = await readSetting(db, SETTING);
  return sealed ? parseJson<SsoSettings>(vault.open(sealed)) : undefined;
}

/** The whole value is sealed, so rotating the key covers it. Without `settings`, single sign-on is turned off. */
export const writeSso = ({ db, vault }: SsoStores, settings: SsoSettings | undefined) =>
  writeSetting(db, SETTING, settings ? vault.seal(stringifyJson(settings)) : "");

/** The issuer in one spelling, for comparing and storing. */
export const issuerOf = ({ issuer }: SsoInput): string => new URL(issuer).href.replace(/\/$/, "");

/** Whether both settings ask the same provider the same question, so that an answer to one holds for the other. */
export const isSameRequest = (a: SsoSettings, b: SsoSettings): boolean =>
  (["issuer", "clientId", "clientSecret", "scopes", "groupsClaim"] as const).every((field) => a[field] === b[field]);

/** Fills in the stored secret, which is never sent to another issuer. */
export function withSecret(input: SsoInput, stored: SsoSettings | undefined): SsoSettings {
  if (input.clientSecret) return { ...input, clientSecret: input.clientSecret };
  if (!stored) throw invalid("Enter the client secret.");
  if (issuerOf(stored) !== issuerOf(input)) throw invalid("The issuer has changed, so enter the client secret again.");
  return { ...input, clientSecret: stored.clientSecret };
}

export const startUrl = (publicUrl: string): string => `${publicUrl}/api/auth/sso/start`;

export const redirectUrl = (publicUrl: string): string => `${publicUrl}/api/auth/sso/callback`;
