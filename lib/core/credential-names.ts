import { wordsOf } from "./words";

/** These count at the end of a longer word too, as in `csrftoken` and `PHPSESSID`. */
const ENDINGS =
  "token|secret|password|passwd|passphrase|sess(ion)? ?id|(api|access|app|application|subscription|private|secret|auth|session|license|master|functions|consumer) ?key";
const WORDS = "pwd|appid|authorization|auth|authentication|cookies?|signature|sig|jwt|session|[cx]srf|credentials?";
const CREDENTIAL = new RegExp(`(${ENDINGS}|(^| )(${WORDS}))$|^(x )?key$`);
const NOT_SECRET = /\b(page|next|continuation|sync|idempotency|max)(\b|(page)?token)/;

/** Whether a header, parameter or body field of this name holds a secret. */
export function isCredential(place: string, name: string): boolean {
  const words = wordsOf(name).join(" ");
  // In a body, a bare "key" or "session" is more often data.
  if (place === "body" && /^(key|session|signature)$/.test(words)) return false;
  return !NOT_SECRET.test(words) && (CREDENTIAL.test(words) || (place === "header" && /\bkey$/.test(words)));
}

/** Below this length a secret could be an ordinary word, and masking it everywhere would damage data. */
export const DISTINCTIVE_LENGTH = 12;

/** The sources of patterns for keys that their shape gives away. */
export const WELL_KNOWN_KEYS = [
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|whsec_|AIza)(?=[\w-]{0,200}\d)[\w-]{20,}/,
  /\bAKIA[A-Z\d]{16}\b/,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/,
  /(?<=\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,}=*/,
  /(?<=\/services\/T\w{8,12}\/B\w{8,12}\/)\w{20,}/,
  /(?<=\/bot)\d{6,}:[\w-]{30,}/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]+-----END [A-Z ]{0,20}PRIVATE KEY-----/,
].map(({ source }) => source);

export const WELL_KNOWN_KEY = new RegExp(WELL_KNOWN_KEYS.join("|"), "g");
