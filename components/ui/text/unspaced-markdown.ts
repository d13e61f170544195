const CODE = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)/;
const BOLD = /\*\*(?=\S)([^*\n]+)(?<=\S)\*\*/g;
const ADDRESS_BEFORE_PUNCTUATION =
  /(?<![(<[])https?:\/\/[^\s<>()[\]*，。；：！？、（）」】،؟]+(?=\**[，。；：！？、（）」】،؟])/g;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** Invisible, and neither a space nor punctuation to the parser. */
const JOINER = "\u2060";

const fixBold = (bold: string, inner: string, at: number, text: string) =>
  UNSPACED.test(text.charAt(at - 1) + text.charAt(at + bold.length))
    ? `**${inner.replace(/^(?=[\p{P}\p{S}])|(?<=[\p{P}\p{S}])$/gu, JOINER)}**`
    : bold;

/**
 * Markdown finds the end of bold text and of an address by the space after it, which Chinese does not write. So
 * `**注意：**已发货` would keep its stars, and a link would take in the rest of its sentence.
 */
export const fixUnspaced = (markdown: string): string =>
  markdown
    .split(CODE)
    .map((part, i) => (i % 2 ? part : part.replace(ADDRESS_BEFORE_PUNCTUATION, "<$&>").replace(BOLD, fixBold)))
    .join("");
