/** Characters that a terminal acts on instead of showing: control characters, and marks that reorder a line. */
const CONTROL_CHARACTERS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes those characters in JSON's way, so that JSON text keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(CONTROL_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, " ").trim());
