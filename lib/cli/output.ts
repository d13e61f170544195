import { styleText } from "node:util";
import { printable } from "../core/text/terminal-text";

export type Tone = Parameters<typeof styleText>[0];

/** Escapes control characters, because much of the output was written by a model, a tool or an untrusted file. */
const printerTo = (stream: NodeJS.WriteStream) => (text: string, tone?: Tone) => {
  const safe = printable(text.replaceAll("\r\n", "\n"));
  stream.write(
    `${tone && stream.isTTY && stream.hasColors() ? styleText(tone, safe, { validateStream: false }) : safe}\n`,
  );
};

/** The result, which a script may read. */
export const print = printerTo(process.stdout);

/** Progress and remarks, for a person. */
export const printStatus = printerTo(process.stderr);
