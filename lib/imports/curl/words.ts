import { split } from "shlex";
import { invalid } from "../../core/refusal";
import { unfenced } from "../unfenced";

/** Browsers on Windows copy a command for cmd.exe, in which ^ escapes the next character. */
const fromCmd = (command: string) =>
  command
    .replace(/\^\n\n/g, "\n")
    .replace(/\^\n/g, " ")
    .replace(/\^(.)/g, "$1");

/** Word processors and wikis curl the quotes and lengthen the dashes. */
const straightened = (command: string) =>
  command
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<=\s)[–—](?=\w\w)/g, "--")
    .replace(/(?<=\s)[–—]/g, "-");

/** The arguments of a pasted command. Nothing is run or expanded. */
export function argumentsOf(pasted: string): string[] {
  let command = unfenced(pasted)
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*#.*$/gm, "")
    .trim();
  if (command.includes('^"')) command = fromCmd(command);
  if (/(^|\s)[‘“]/.test(command.replace(/'[^']*'|"[^"]*"/g, ""))) command = straightened(command);
  command = command.replace(/[\\^`][ \t]*\n\s*/g, (text, at) => (/\s/.test(command[at - 1] ?? "") ? " " : text));
  command = command.replace(/'[^']*'|"[^"]*"|[\u00a0\u3000]/g, (text) => (text.length === 1 ? " " : text));

  let words: string[];
  try {
    words = split(command.replace(/^[$>%]\s+/, "").replace(/[\\;]$/, ""));
  } catch {
    throw invalid("A quote in the command is never closed. Was all of it copied?");
  }
  if (!/^curl(\.exe)?$/i.test(words[0] ?? "")) throw invalid('Paste a command that starts with "curl".');
  const end = words.findIndex((word) => /^(\||\|\||&&|;|\d?>.*)$/.test(word));
  return words.slice(1, end < 0 ? undefined : end);
}
