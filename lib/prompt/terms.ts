import { stemmer } from "stemmer";
import { folded } from "../core/spelling";
import { wordsOf } from "../core/words";

const FILLER = new Set(
  "a an and are as at be by can do does for from how i if in is it its me my of on or please that the this to what when which with you".split(
    " ",
  ),
);

/** Words that carry meaning, reduced so that their forms match. */
export const termsOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => stemmer(folded(word)));
