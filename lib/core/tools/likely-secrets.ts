import type { ActionOf } from "../definitions/actions";
import type { Tool } from "../definitions/tool";
import { wordsOf } from "../text/words";
import { placementOf } from "./tool-rules";

/** These also match at the end of a longer word, as in `csrftoken` and `PHPSESSID`. */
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

/** Regular expression sources for keys with a recognizable format. */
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

// The rest of this file guesses which values of a pasted request are secret. A person can override each guess.

export type NamedValue = { in: string; name: string; value: string };

/** Named values inside a text: `name=value`, `"name": "value"` and `<name>value<`. */
const INNER_VALUES = [
  /(?<![\w.-])([\w.-]{1,64})=([^\s&;#?"'<>]+)/g,
  /"([\w.-]{1,64})\\?"\s?:\s?\\?"([^"\\]+)/g,
  /<(?:\w{1,64}:)?(\w{1,64})>([^<]+)/g,
];

/** An issue's key, a small number, or a few plain words. */
const READABLE = /^([A-Z][A-Z\d]*-\d{1,7}|\d{1,7}|[a-z]{1,12}([ ./_-][a-z]{1,12})*)$/;

/** Whether the text has a long sequence of mixed letters and digits, which a person would not write. */
export const looksGenerated = (text: string): boolean =>
  (text.match(/[\w+-]{20,}/g) ?? []).some((run) => (run.match(/[a-z]\d|\d[a-z]/gi) ?? []).length >= 3);

/** A parameter named just "key" holds an issue's key or a file name as often as a credential. */
export const isDataKey = ({ in: place, name, value }: NamedValue): boolean =>
  place !== "header" && /^key$/i.test(name) && READABLE.test(value) && !/key|secret|token/i.test(value);

/** Whether the name marks the value as a credential, which every call to the API is likely to need. */
export const isNamedSecret = (named: NamedValue): boolean => isCredential(named.in, named.name) && !isDataKey(named);

/** In a body, a field named just "key" or "session" counts only if its value looks generated. */
const isSecretItself = (named: NamedValue) =>
  isNamedSecret(named) || (isCredential("query", named.name) && looksGenerated(named.value));

/** The secrets inside a longer text, such as the token in a referring address or the session among cookies. */
export function secretsWithin(text: string): NamedValue[] {
  // An address may hold another one, encoded.
  const decoded = text.replace(/%(3[adf]|2[26f])/gi, decodeURIComponent);
  const named = [...new Set([text, decoded])]
    .flatMap((spelling) => INNER_VALUES.flatMap((pattern) => [...spelling.matchAll(pattern)]))
    .map(([, name = "", value = ""]) => ({ in: "body", name, value }));
  const shaped = (text.match(WELL_KNOWN_KEY) ?? []).map((value) => ({ in: "body", name: "token", value }));
  return [...named.filter(isSecretItself), ...shaped];
}

export const isLikelySecret = (named: NamedValue): boolean =>
  isSecretItself(named) || secretsWithin(named.value).length > 0;

/** For each segment of a path, whether it is likely a secret, as the end of a webhook's address is. */
export function secretSegments(segments: string[]): boolean[] {
  const path = `/${segments.join("/")}`;
  const shaped = path.match(WELL_KNOWN_KEY) ?? [];
  return segments.map((segment, i) => {
    if (shaped.some((key) => segment.includes(key)) || secretsWithin(segment).length > 0) return true;
    const isSuggestedByPath = /hook/i.test(path) || isCredential("path", segments[i - 1] ?? "");
    // Ids are mostly hexadecimal, or follow a prefix such as "cus_".
    const mixesCases = /[a-z]/.test(segment) && /[A-Z]/.test(segment) && !/^[a-z]{1,8}_/.test(segment);
    return looksGenerated(segment) && (isSuggestedByPath || mixesCases);
  });
}

const NEVER_DATA = /secret|passw|pwd|credential|authorization|(api|access|auth)[\W_]?(key|token)/i;

/** A "key", "token" or "session" may as well be data, and counts only with a value that looks generated. */
export const isTypedKey = (typed: NamedValue): boolean =>
  isNamedSecret(typed) &&
  (NEVER_DATA.test(typed.name) || (typed.value.length >= DISTINCTIVE_LENGTH && /\d/.test(typed.value)));

/** The literal values in a tool's query, headers and fixed inputs, except those marked "Not a secret". */
export function typedValuesOf(action: ActionOf<"http">, bindings: Tool["bindings"] = {}): NamedValue[] {
  const query = [...action.path.matchAll(/[?&]([^=&#]+)=([^&#{}]+)(?=[&#]|$)/g)];
  return [
    ...query.map(([, name = "", value = ""]) => ({ in: "query", name, value })),
    ...Object.entries(action.headers ?? {}).map(([name, value]) => ({ in: "header", name, value })),
    ...Object.entries(bindings).flatMap(([input, binding]) =>
      "value" in binding && typeof binding.value === "string" && !binding.notSecret
        ? { name: input, ...placementOf(action, input), value: binding.value }
        : [],
    ),
  ];
}
