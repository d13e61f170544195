// Guesses at which values of a pasted request are secret. People can overrule each of them.
import { isCredential, WELL_KNOWN_KEY } from "./credential-names";

export type NamedValue = { in: string; name: string; value: string };

/** Named values inside a text: `name=value`, `"name": "value"` and `<name>value<`. */
const INNER_VALUES = [
  /(?<![\w.-])([\w.-]{1,64})=([^\s&;#?"'<>]+)/g,
  /"([\w.-]{1,64})\\?"\s?:\s?\\?"([^"\\]+)/g,
  /<(?:\w{1,64}:)?(\w{1,64})>([^<]+)/g,
];

/** An issue's key, a small number, or a few plain words. */
const READABLE = /^([A-Z][A-Z\d]*-\d{1,7}|\d{1,7}|[a-z]{1,12}([ ./_-][a-z]{1,12})*)$/;

/** It has a long run that mixes letters and digits, as nothing that a person wrote does. */
export const looksGenerated = (text: string): boolean =>
  (text.match(/[\w+-]{20,}/g) ?? []).some((run) => (run.match(/[a-z]\d|\d[a-z]/gi) ?? []).length >= 3);

/** Under the bare name "key", APIs take an issue's key or a file's name as often as a credential. */
export const isDataKey = ({ in: place, name, value }: NamedValue): boolean =>
  place !== "header" && /^key$/i.test(name) && READABLE.test(value) && !/key|secret|token/i.test(value);

/** Whether its name makes it a credential, which every call to the API is likely to need. */
export const isNamedSecret = (named: NamedValue): boolean => isCredential(named.in, named.name) && !isDataKey(named);

/** In a body, a bare "key" or "session" counts only with such a value. */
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
    const isAnnounced = /hook/i.test(path) || isCredential("path", segments[i - 1] ?? "");
    // Ids are mostly hexadecimal, or follow a prefix such as "cus_".
    const mixesCases = /[a-z]/.test(segment) && /[A-Z]/.test(segment) && !/^[a-z]{1,8}_/.test(segment);
    return looksGenerated(segment) && (isAnnounced || mixesCases);
  });
}
