import type { CaseResult, Evaluation } from "@/lib/core/evaluation";

/** One cell of the confusion matrix: the questions with this expected tool and this picked tool. Null means no tool. */
export type Cell = { expected: string | null; picked: string | null; results: CaseResult[] };

/** As many as fit beside the questions without scrolling. */
const MAX_TOOLS = 10;

export const nameOf = (tool: string | null) => tool ?? "no tool";

export const isWrong = ({ expected, picked }: Cell) => expected !== picked;

export const mistakeOf = ({ expected, picked }: Cell) => `${nameOf(picked)} in place of ${nameOf(expected)}`;

export function cellsOf({ cases, outcomes }: Evaluation): Cell[] {
  const cells = new Map<string, Cell>();
  for (const result of outcomes) {
    const { picked } = result;
    const expected = cases[result.case]?.expected ?? null;
    const key = JSON.stringify([expected, picked]);
    if (picked !== undefined)
      cells.get(key)?.results.push(result) ?? cells.set(key, { expected, picked, results: [result] });
  }
  return [...cells.values()];
}

const toolsIn = (cells: Cell[]) => new Set(cells.flatMap(({ expected, picked }) => [expected, picked]));

/**
 * Chooses the tools to draw: all if they fit, or else those in the most common mistakes. `listed` has the other
 * mistakes. `faultless` counts the tools that are not drawn and appear in no mistake.
 */
export function layoutOf(cells: Cell[]) {
  const mistakes = cells.filter(isWrong).sort((a, b) => b.results.length - a.results.length);
  const all = toolsIn(cells);
  let drawn = all.size <= MAX_TOOLS ? all : toolsIn([]);
  for (const { expected, picked } of mistakes) {
    const wider = new Set([...drawn, expected, picked]);
    if (wider.size <= MAX_TOOLS) drawn = wider;
  }
  const confused = toolsIn(mistakes);
  return {
    tools: [...drawn].sort((a, b) => (a === null ? 1 : b === null ? -1 : a.localeCompare(b))),
    listed: mistakes.filter(({ expected, picked }) => !drawn.has(expected) || !drawn.has(picked)),
    faultless: [...all].filter((tool) => tool !== null && !drawn.has(tool) && !confused.has(tool)).length,
  };
}
