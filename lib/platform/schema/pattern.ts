import { escapeRegExp } from "../../core/text/words";

/** As in Ruby, these match letters of any script. */
const POSIX_CLASSES: Record<string, string> = {
  alnum: "\\p{L}\\p{M}\\p{Nd}",
  alpha: "\\p{L}\\p{M}",
  ascii: "\\x00-\\x7f",
  blank: " \\t",
  cntrl: "\\p{Cc}",
  digit: "\\d",
  graph: "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}",
  lower: "\\p{Ll}",
  print: "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Zs}",
  punct: "\\p{P}\\p{S}",
  space: "\\s",
  upper: "\\p{Lu}",
  word: "\\p{L}\\p{M}\\p{Nd}_",
  xdigit: "0-9A-Fa-f",
};

const ANCHORS: Record<string, string> = { "\\A": "^", "\\z": "$", "\\Z": "(?=\\n?$)" };

const PIECE = /\\Q.*?(?:\\E|$)|\\x\{[\da-fA-F]+\}|\\p[A-Z]|\\.|\[:[a-z]+:\]|./gsu;
const NEEDS_UNICODE = /\\[pP]\{|\\u\{|[\ud800-\udbff]/;

/** The Unicode flag forbids escapes such as \- and \_, which real schemas are full of. */
const isNeedlessEscape = (piece: string) => /^\\[^\da-zA-Z^$\\.*+?()[\]{}|/]$/u.test(piece);

const codeOf = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function translated(source: string, unicode: boolean): string {
  let inClass = false;
  let afterSet = false;
  return source.replace(PIECE, (piece) => {
    const posix = inClass && piece.startsWith("[:") ? POSIX_CLASSES[piece.slice(2, -2)] : undefined;
    const isDashAfterSet = inClass && afterSet && piece === "-";
    afterSet = posix !== undefined || /^\\[dswDSW]$/.test(piece);
    if (piece === "[" || piece === "]") inClass = piece === "[";
    if (posix) return posix;
    if (isDashAfterSet) return "\\-";
    if (piece.startsWith("\\Q")) return escapeRegExp(piece.replace(/^\\Q|\\E$/g, ""));
    if (piece.startsWith("\\x{")) return piece.replace("x", "u");
    if (/^\\p[A-Z]$/.test(piece)) return `\\p{${piece[2]}}`;
    if (unicode && isNeedlessEscape(piece)) return codeOf(piece.slice(1));
    return inClass ? piece : (ANCHORS[piece] ?? piece);
  });
}

/** Schemas often carry the patterns of Ruby, Java or PHP, where JavaScript would read \A as the letter A. */
export function inJavaScript(source: string): string {
  const plain = translated(source, false);
  return NEEDS_UNICODE.test(plain) ? translated(source, true) : plain;
}

export function patternOf(source: string): RegExp {
  const pattern = inJavaScript(source);
  return new RegExp(pattern, NEEDS_UNICODE.test(pattern) ? "u" : "");
}

/** Escapes that JavaScript reads as letters, classes within classes, and a pattern written between slashes. */
const MISREAD = /\\[aeghiyACEGHIKNQRVXZ]|\[[^\]]*(\[[:^]|&&)|\[\^?\][^\]]*\]|^\/\^|\$\/[a-z]*$/;

/** Whether a pattern from an imported document means the same in JavaScript as in its own language. */
export function isUnderstood(source: string): boolean {
  try {
    return !MISREAD.test(
      patternOf(source)
        .source.replace(/\\[\\[\]]/g, "_")
        .replaceAll("\\/", "/"),
    );
  } catch {
    return false;
  }
}
