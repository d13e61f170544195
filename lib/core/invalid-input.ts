import { invalid, type ReinsError } from "./errors";

/** Sent by a client that shows refusals to people. */
export const IN_WORDS_HEADER = "x-reins-in-words";

const MOST_TOLD = 10;

type Path = (string | number)[];

type Issue = { path?: readonly unknown[]; message: string };

function refusal(issues: readonly Issue[], placeOf: (path: Path) => string): ReinsError {
  const sentences = issues
    .slice(0, MOST_TOLD)
    .map(({ path = [], message }) => (path.length > 0 ? `${placeOf(path as Path)}: ${message}.` : `${message}.`));
  return invalid(sentences.join(" "));
}

const asCode = (path: Path) =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : i > 0 ? `.${key}` : key)).join("");

function asLabel(path: Path): string {
  const words = path.map((key) =>
    typeof key === "number"
      ? `item ${key + 1}`
      : key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
  );
  return words
    .join(", ")
    .replace(/\burl\b/, "address")
    .replace(/^./, (letter) => letter.toUpperCase());
}

/** Names the fields that do not fit as a program writes them, such as `origins[0]`. */
export const errorForProgram = (issues: readonly Issue[]): ReinsError => refusal(issues, asCode);

/** The same for someone who filled in a form, such as "Origins, item 1". */
export const errorForForm = (issues: readonly Issue[]): ReinsError => refusal(issues, asLabel);
