import { asText } from "../../../core/json/json";
import { isLikelySecret, isNamedSecret, isTypedKey, secretsWithin } from "../../../core/tools/likely-secrets";
import { real } from "./credentials";
import { splitAt } from "./parse";
import type { Value } from "./read";

/** Shorter secrets turn up in other values by chance. */
const MIN_REPEATED_LENGTH = 8;

const namedValueOf = ({ in: place, name, value = "" }: Value) => ({ in: place, name, value: asText(value) });

const isText = ({ value }: Value) => typeof [value].flat()[0] === "string";

/** Marks the values that look secret, and those that repeat a secret, as a form repeats the token in a cookie. */
export function withSuspects(values: Value[], login = ""): Value[] {
  const looksSecret = (value: Value) => {
    if (value.in === "path") return value.suspect;
    const named = namedValueOf(value);
    if (typeof value.value === "number") return isTypedKey(named);
    return isText(value) ? named.value !== "" && isLikelySecret(named) : secretsWithin(named.value).length > 0;
  };
  const known = values
    .filter(looksSecret)
    .map((value) => namedValueOf(value).value)
    .flatMap((text) => [text.replace(/^\w+ /, ""), ...secretsWithin(text).map(({ value }) => value)])
    .concat(splitAt(login, ":")[1])
    .filter((text) => text.length >= MIN_REPEATED_LENGTH && /\d/.test(text) && real(text));
  const spellings = [...new Set(known.flatMap((text) => [text, encodeURIComponent(text.toWellFormed())]))];
  const repeats = ({ value }: { value: string }) => spellings.some((secret) => value.includes(secret));
  return values.map((value) => ({ ...value, suspect: looksSecret(value) || repeats(namedValueOf(value)) }));
}

/** Whether a connection can send it with every call. Other secrets are sent by this tool alone. */
export const fitsConnection = (value: Value) =>
  ["header", "query", "body"].includes(value.in) &&
  !value.within?.length &&
  !value.contentType &&
  /^[\w.-]+$/.test(value.name) &&
  isText(value) &&
  isNamedSecret(namedValueOf(value));
