import { DISTINCTIVE_LENGTH } from "../../core/tools/likely-secrets";

export const MASK = "[secret]";

/** A secret, and the complete strings in which it is sent, such as a header's value. */
export type Secret = { value: string; forms?: string[] };

export type Scrub = (text: string) => string;

/** Servers echo what they receive, either unchanged or escaped for JSON or a URL. */
function spellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  return [text, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(text.toWellFormed())];
}

export function scrubber(secrets: Secret[]): Scrub {
  const texts = secrets
    .filter(({ value }) => value !== "")
    .flatMap(({ value, forms = [] }) => (value.length >= DISTINCTIVE_LENGTH ? [value, ...forms] : forms));
  const needles = [...new Set(texts.flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
  return (text) => needles.reduce((rest, needle) => rest.replaceAll(needle, MASK), text);
}
