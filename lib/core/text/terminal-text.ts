/** What a terminal would obey rather than show: control characters, and those that reorder a line. */
const OBEYED = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells such characters out as JSON does, so JSON that passes through keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(OBEYED, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, " ").trim());
