import { styleText } from "node:util";
import { printable } from "../core/text/terminal-text";

export type Tone = Parameters<typeof styleText>[0];

/** Much of what is printed was written by a model, a tool or a stranger's file, so all of it goes through here. */
const printerTo = (stream: NodeJS.WriteStream) => (text: string, tone?: Tone) => {
  const safe = printable(text.replaceAll("\r\n", "\n"));
  stream.write(
    `${tone && stream.isTTY && stream.hasColors() ? styleText(tone, safe, { validateStream: false }) : safe}\n`,
  );
};

/** The result, which a script may read. */
export const print = printerTo(process.stdout);

/** Progress and remarks, for a person. */
export const tell = printerTo(process.stderr);
