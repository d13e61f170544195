const ASCII = /^\p{ASCII}*$/u;
const DIGIT = /\p{Nd}/u;
const OTHER_DIGITS = /[^\P{Nd}0-9]/gu;

/** Accents, Arabic vowel signs and hamzas, and the stroke that only stretches an Arabic word. */
const OPTIONAL_SIGNS = /[\u0300-\u036f\u064b-\u065f\u0670]|\u0640/g;

/** Arabic and Persian letters that people type in place of one another. */
const USUAL_LETTERS: Record<string, string> = { ٱ: "ا", ى: "ي", ی: "ي", ة: "ه", ک: "ك" };
const VARYING_LETTERS = new RegExp(`[${Object.keys(USUAL_LETTERS).join("")}]`, "g");

/** In Unicode, the digits of each script have consecutive code points, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** Converts full-width characters and the digits of any script to ASCII, and removes invisible direction marks. */
export const withAsciiForms = (text: string): string =>
  ASCII.test(text)
    ? text
    : text
        .normalize("NFKC")
        .replace(/\p{Bidi_Control}/gu, "")
        .replace(OTHER_DIGITS, asciiDigit);

/** Normalizes text for searching, so that "muller" finds "Müller", "احمد" finds "أحمد" and "1024" finds "١٠٢٤". */
export const normalizedForSearch = (text: string): string =>
  ASCII.test(text)
    ? text.toLowerCase()
    : withAsciiForms(text)
        .normalize("NFD")
        .replace(OPTIONAL_SIGNS, "")
        .replace(VARYING_LETTERS, (letter) => USUAL_LETTERS[letter] as string)
        .replaceAll("٫", ".")
        .toLowerCase();
