import { wordsOf } from "./words";

const CREDENTIAL =
  /(^| )(token|secret|password|passwd|pwd|apikey|appid|authorization|auth|authentication|cookie|signature|sig|jwt|session|sessionid|credentials?|(api|access|app|application|subscription|private|secret|auth|license|master|functions|rapidapi|consumer) key)$|^(x )?key$/;
const NOT_SECRET = /\b(page|next|continuation|sync|idempotency|max)\b/;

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
