import { invalid, Refusal } from "./refusal";

const MOST_TOLD = 10;

type Path = (string | number)[];

export type InputProblem = { path: Path; message: string };

type Issue = { path?: readonly unknown[]; message: string };

const sentences = (problems: InputProblem[], placeOf: (path: Path) => string) =>
  problems.map(({ path, message }) => `${path.length > 0 ? `${placeOf(path)}: ` : ""}${message}.`).join(" ");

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

/** A request whose fields do not fit. Its message names them as a program writes them, such as `origins[0]`. */
export class InvalidInput extends Refusal {
  constructor(readonly problems: InputProblem[]) {
    super("invalid_input", sentences(problems, asCode));
  }

  static of(issues: readonly Issue[]): InvalidInput {
    return new InvalidInput(
      issues.slice(0, MOST_TOLD).map(({ path = [], message }) => ({ path: path as Path, message })),
    );
  }
}

/** The same for someone who filled in a form, such as "Origins, item 1". */
export const inWords = ({ problems }: { problems: InputProblem[] }): Refusal => invalid(sentences(problems, asLabel));
