import type { CaseResult, Evaluation } from "@/lib/core/evaluation";

/** The questions that expected one tool and got another, or the same. Null stands for no tool. */
export type Cell = { expected: string | null; picked: string | null; outcomes: CaseResult[] };

/** As many as fit beside the questions without scrolling. */
const MOST_TOOLS = 10;

export const nameOf = (tool: string | null) => tool ?? "no tool";

export const isWrong = ({ expected, picked }: Cell) => expected !== picked;

export const mistakeOf = ({ expected, picked }: Cell) => `${nameOf(picked)} in place of ${nameOf(expected)}`;

export function cellsOf({ cases, outcomes }: Evaluation): Cell[] {
  const cells = new Map<string, Cell>();
  for (const outcome of outcomes) {
    const { picked } = outcome;
    const expected = cases[outcome.case]?.expected ?? null;
    const key = JSON.stringify([expected, picked]);
    if (picked !== undefined)
      cells.get(key)?.outcomes.push(outcome) ?? cells.set(key, { expected, picked, outcomes: [outcome] });
  }
  return [...cells.values()];
}

const toolsIn = (cells: Cell[]) => new Set(cells.flatMap(({ expected, picked }) => [expected, picked]));

/**
 * The tools that the matrix draws: all if they fit, else those of the commonest mistakes. Every other mistake is
 * `listed`, and `faultless` counts the undrawn tools that have a part in none.
 */
export function layoutOf(cells: Cell[]) {
  const mistakes = cells.filter(isWrong).sort((a, b) => b.outcomes.length - a.outcomes.length);
  const all = toolsIn(cells);
  let drawn = all.size <= MOST_TOOLS ? all : toolsIn([]);
  for (const { expected, picked } of mistakes) {
    const wider = new Set([...drawn, expected, picked]);
    if (wider.size <= MOST_TOOLS) drawn = wider;
  }
  const confused = toolsIn(mistakes);
  return {
    tools: [...drawn].sort((a, b) => (a === null ? 1 : b === null ? -1 : a.localeCompare(b))),
    listed: mistakes.filter(({ expected, picked }) => !drawn.has(expected) || !drawn.has(picked)),
    faultless: [...all].filter((tool) => tool !== null && !drawn.has(tool) && !confused.has(tool)).length,
  };
}
