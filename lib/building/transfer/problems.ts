import type { YamlFile } from "../../core/definitions/transfer";
import { lineFinder, type Path } from "./yaml";

/** `file` is an index into the given files. */
export type Place = { file: number; path: Path };

export type Problem = Place & { message: string };

const MOST_LISTED = 20;

export const noSuchAgent = (name: string) => `There would be no agent named "${name}". Add its file.`;

export const within = ({ file, path }: Place, ...more: Path): Place => ({ file, path: [...path, ...more] });

/**
 * One line per problem, starting with its file and line. A repeated problem, such as a missing connection, is listed
 * once.
 */
export function explainProblems({ files, problems }: { files: YamlFile[]; problems: Problem[] }): string {
  const distinct = new Map<string, { first: Problem; more: number }>();
  for (const problem of problems) {
    const { first = problem, more = -1 } = distinct.get(problem.message) ?? {};
    distinct.set(problem.message, { first, more: more + 1 });
  }
  const finders = new Map<number, (path: Path) => number>();
  const lines = [...distinct.values()].slice(0, MOST_LISTED).map(({ first: { file, path, message }, more }) => {
    const { path: name, text } = files[file] as YamlFile;
    const lineOf = finders.get(file) ?? lineFinder(text);
    finders.set(file, lineOf);
    const elsewhere = more > 0 ? ` (and in ${more} more ${more === 1 ? "place" : "places"})` : "";
    return `${name}:${lineOf(path)}: ${message}${elsewhere}`;
  });
  if (distinct.size > MOST_LISTED) lines.push(`And ${distinct.size - MOST_LISTED} more problems.`);
  return lines.join("\n");
}
