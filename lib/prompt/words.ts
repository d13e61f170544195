import { stemmer } from "stemmer";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

const FILLER = new Set(
  "a an and are as at be by can do does for from how i if in is it its me my of on or please that the this to what when which with you".split(
    " ",
  ),
);

/** Scripts without spaces are compared by overlapping pairs of characters, which needs no dictionary. */
function pairsOf(run: string): string {
  const characters = [...run];
  return ` ${
    characters.length === 1
      ? run
      : characters
          .slice(1)
          .map((second, i) => characters[i] + second)
          .join(" ")
  } `;
}

/** The lower-case words of prose or of an identifier: `getUserID` and `get_user_id` give the same three. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(UNSPACED, pairsOf)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** Words that carry meaning, reduced so that their forms match. */
export const termsOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => stemmer(word));
