/** Groups are read only at sign-in, so a session from single sign-on lasts no longer than a working day. */
export const SSO_SESSION_HOURS = 12;

/**
 * Why single sign-on did not let someone in. The sign-in page is given only the key, so that a crafted link cannot put
 * its own words there.
 */
export const SSO_REFUSALS = {
  off: "Single sign-on is turned off.",
  expired: "That sign-in took too long, or began in another browser. Try again.",
  denied: "The sign-in was cancelled, or the identity provider refused it.",
  failed: "Single sign-on failed. Try again, or ask an admin to test it under Settings.",
  unverified: "Only certain email domains may sign in, and the identity provider sent no verified address.",
  domain: "The domain of this email address is not allowed to sign in.",
  removed: "An admin removed this account. An admin can allow it again under Settings.",
};

export type SsoRefusal = keyof typeof SSO_REFUSALS;

export const SSO_DEFAULTS = { scopes: "openid email profile", groupsClaim: "groups" };

/** The ways to sign in that are on. Anyone may read this. */
export type SignInMethods = { passwords: boolean; sso?: { name?: string; url: string } };
