const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const RIGHT_TO_LEFT = /^[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/**
 * The direction of most of a text's words, if it has any. `dir="auto"` goes by the first letter, and so garbles an
 * Arabic sentence that begins with an order number or a brand.
 */
export function directionOf(text = ""): "ltr" | "rtl" | undefined {
  const words = text.replace(/https?:\S+/g, "").match(WORD);
  if (!words) return undefined;
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length * 2 >= words.length ? "rtl" : "ltr";
}
