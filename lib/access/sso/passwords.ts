import { ReinsError } from "../../core/errors";
import { issuerOf, readSso, type SsoStores } from "./settings";

/**
 * Why passwords cannot be used, by anyone or by this person. Someone who uses single sign-on has no password, because
 * it would still let them in after the provider has dropped them.
 */
export async function whyNoPassword(stores: SsoStores, userId?: string | null): Promise<string | undefined> {
  const settings = await readSso(stores);
  if (!settings) return undefined;
  if (!settings.passwords)
    return "Passwords, invitations and reset links are turned off. Everyone signs in with single sign-on.";
  if (userId && (await stores.db.ssoAccount.count({ where: { userId, issuer: issuerOf(settings) } })))
    return "This account signs in with single sign-on, so it has no password.";
  return undefined;
}

export async function checkPasswordsAreOn(stores: SsoStores, userId?: string | null): Promise<void> {
  const reason = await whyNoPassword(stores, userId);
  if (reason) throw new ReinsError("forbidden", reason);
}
