const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

/** Scripts without spaces are compared by overlapping pairs of characters, which needs no dictionary. */
function pairsOf(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((second, i) => characters[i] + second);
  return ` ${pairs.join(" ") || run} `;
}

/** The lower-case words of prose or of an identifier: `getUserID` and `get_user_id` give the same three. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(UNSPACED, pairsOf)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** An identifier as a person would write it: `refund_order` gives "refund order". Any other name stays as it is. */
export const plainWordsOf = (name: string): string => (/^[\w .-]+$/.test(name) ? wordsOf(name).join(" ") : name);

export const count = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const listed = (names: readonly string[], most = 5): string =>
  new Intl.ListFormat("en-GB").format(
    names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names,
  );

/** A regular expression's source that matches exactly this text. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
