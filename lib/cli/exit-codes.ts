import { type ErrorCode, ReinsError } from "../core/errors";

/** The same for every command. */
export const EXIT = {
  done: 0,
  failed: 1,
  refused: 2,
  unreachable: 3,
  waiting: 4,
  differs: 5,
  interrupted: 130,
} as const;

const MEANINGS: Record<keyof typeof EXIT, string> = {
  done: "done",
  failed: "a run or a test failed, or something went wrong",
  refused: "the arguments, settings or files were refused",
  unreachable: "the server is not available, or the key may not do this",
  waiting: "run: it waits for a person",
  differs: "apply --check: the files differ from the server",
  interrupted: "stopped with Ctrl+C",
};

export const EXIT_HELP = Object.entries(MEANINGS).map(
  ([name, meaning]) => `${String(EXIT[name as keyof typeof EXIT]).padEnd(5)}${meaning}`,
);

const NOT_REACHED: ErrorCode[] = ["unauthorized", "forbidden", "too_many_requests", "unavailable"];

export function exitCodeOf(error: unknown): number {
  if (!(error instanceof ReinsError)) return EXIT.failed;
  if (NOT_REACHED.includes(error.code)) return EXIT.unreachable;
  return error.status < 500 ? EXIT.refused : EXIT.failed;
}
