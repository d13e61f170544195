import { split } from "shlex";
import { invalid } from "../../../core/errors";
import { unfenced } from "../../../core/text/unfenced";

/** Browsers on Windows copy a command for cmd.exe, in which ^ escapes the next character. */
const fromCmd = (command: string) =>
  command.replace(/\^(\n\n|.)/gs, (_, escaped) => (escaped === "\n\n" ? "\n" : escaped === "\n" ? " " : escaped));

function unclosed(): never {
  throw invalid("A quote in the command is never closed. Was all of it copied?");
}

/** A pattern for each piece of a shell word, with a function that returns the piece's text. The first match is used. */
const PIECES: [RegExp, (inside: string, whole: string) => string][] = [
  [/'([^']*)'/y, (inside) => inside],
  [/\$'(?:[^'\\]|\\.)*'/sy, (_, whole) => split(whole).join("")],
  [/"((?:[^"\\]|\\.)*)"/sy, (inside) => inside.replace(/\\\n|\\([$`"\\])/g, "$1")],
  [/\\\n/y, () => ""],
  [/\\(.|$)/sy, (inside) => inside],
  [/([^\s'"])/y, (inside) => inside],
];

/**
 * At the start of a word, curly quotes and long dashes are read as plain ones, because word processors and wikis
 * replace them. Anywhere else they are data.
 */
const FIRST_PIECES: typeof PIECES = [
  [/‘(.*?)[’'](?=\s+[-–—\\^`|]|\s+‘|\s+https?:|\s*$)/sy, (inside) => inside],
  [/“(.*?)[”"](?=\s+[-–—\\^`|]|\s+“|\s+https?:|\s*$)/sy, (inside) => inside.replace(/\\(["“”])/g, '"')],
  [/[‘“]/y, unclosed],
  [/[–—](?=\w\w)/y, () => "--"],
  [/[–—]/y, () => "-"],
  ...PIECES,
];

/** Between words: space, comments, and the marks that continue a line in sh, cmd.exe and PowerShell. */
const GAP = /(?:\s|#.*|[\\^`][ \t]*\n)*/y;
const END_OF_WORD = /\s|;(?=\s|$)|$/y;
const END_OF_COMMAND = /[|;]|&&|\d?>|$/y;

/** The words of the first command, as a shell would split them. Unlike a shell, it lets an unquoted & or < be text. */
function wordsOf(command: string): string[] {
  let at = 0;
  const peek = (pattern: RegExp) => Object.assign(pattern, { lastIndex: at }).exec(command);
  function read(pieces: typeof PIECES): string {
    for (const [pattern, meaning] of pieces) {
      const [whole, inside = ""] = peek(pattern) ?? [];
      if (whole === undefined) continue;
      at += whole.length;
      return meaning(inside, whole);
    }
    return unclosed();
  }

  const words: string[] = [];
  for (;;) {
    at += peek(GAP)?.[0].length ?? 0;
    if (peek(END_OF_COMMAND)) return words;
    let word = read(FIRST_PIECES);
    while (!peek(END_OF_WORD)) word += read(PIECES);
    words.push(word);
  }
}

/** The arguments of a pasted command. Nothing is run or expanded. */
export function argumentsOf(pasted: string): string[] {
  const command = unfenced(pasted)
    .replace(/\r\n?/g, "\n")
    .trim()
    .replace(/^((?:#.*\n\s*)*)[$>%]\s+/, "$1")
    .replace(/\\$/, "");
  const isForCmd = /^[^'"]*\^"|^[^']*\s\^"/.test(command);
  const [program = "", ...words] = wordsOf(isForCmd ? fromCmd(command) : command);
  if (!/^curl(\.exe)?$/i.test(program)) throw invalid('Paste a command that starts with "curl".');
  return words;
}
