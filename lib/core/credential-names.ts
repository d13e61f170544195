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
