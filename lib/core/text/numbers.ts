import { withAsciiForms } from "./spelling";

export type DecimalMark = "." | ",";

const MAX_EXACT_DIGITS = 15;
/** A currency or percent sign, or a currency as Chinese and Arabic write it, such as 元 or ر.س. */
const UNIT = /\p{Sc}|[%٪]|[美港欧日]?元|円|[ردجل]\.\p{sc=Arabic}\.?|ر[يی]ال|درهم|دينار|جنيه|ليرة|دولار/u;

const SHAPES: Record<DecimalMark, RegExp> = {
  ".": /^-?((0|[1-9]\d*|[1-9]\d{0,2}([,\s'’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?|\.\d+)(e[+-]\d+)?$/i,
  ",": /^-?(0|[1-9]\d*|[1-9]\d{0,2}([.\s'’]\d{3})+)(,\d+)?(e[+-]\d+)?$/i,
};

export const unitOf = (text: string): string | undefined => withAsciiForms(text).match(UNIT)?.[0];

/** Parses a number. Undefined for a code or phone number, which has a leading zero, a + or too many digits. */
export function numberIn(written: string, mark: DecimalMark): number | undefined {
  const text = withAsciiForms(written)
    .replace(UNIT, "")
    // The Arabic separators mean the same in every file.
    .replace("٫", mark)
    .replaceAll("٬", " ")
    .trim()
    .replace(/^\((.*)\)$|^[-−]\s*(.*)$|^(.*\d)-$/, "-$1$2$3");
  if (!SHAPES[mark].test(text) || new RegExp(`^-?\\d{${MAX_EXACT_DIGITS + 1}}`).test(text)) return undefined;
  return Number(mark === "." ? text.replace(/[,\s'’]/g, "") : text.replace(/[.\s'’]/g, "").replace(",", "."));
}
