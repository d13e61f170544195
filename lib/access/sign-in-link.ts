import { isSameSecret, type Vault } from "../store/vault";

export const LINK_MINUTES = 30;

const tokenUntil = (vault: Vault, expiry: number) => `${expiry}.${vault.derive(`sign-in-link/${expiry}`)}`;

/** The owner's sign-in link. Making it takes only the encryption key, whose holder can read everything anyway. */
export const signInLink = (vault: Vault, url: string, now = Date.now()): string =>
  `${url}/api/auth/link?token=${tokenUntil(vault, now + LINK_MINUTES * 60_000)}`;

export function isValidToken(vault: Vault, token: string, now = Date.now()): boolean {
  const expiry = Number.parseInt(token, 10);
  return expiry > now && isSameSecret(token, tokenUntil(vault, expiry));
}
