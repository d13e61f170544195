import clsx from "clsx";
import type { Evaluation, Outcome } from "@/lib/core/evaluation";

/** Null stands for no tool. */
export type Cell = { expected: string | null; picked: string | null; outcomes: Outcome[] };

/** Past this many tools the matrix keeps those that were confused most. */
const MOST_TOOLS = 24;

export const nameOf = (tool: string | null) => tool ?? "no tool";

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

export function ConfusionMatrix({ cells, onOpen }: { cells: Cell[]; onOpen(cell: Cell): void }) {
  const isWrong = (cell: Cell) => cell.expected !== cell.picked;
  const worstFirst = cells.toSorted(
    (a, b) => Number(isWrong(b)) - Number(isWrong(a)) || b.outcomes.length - a.outcomes.length,
  );
  const all = [...new Set(worstFirst.flatMap(({ expected, picked }) => [expected, picked]))];
  const tools = all.slice(0, MOST_TOOLS).sort((a, b) => (a === null ? 1 : b === null ? -1 : a.localeCompare(b)));
  return (
    <div className="overflow-x-auto">
      <table aria-label="Confusion matrix" className="border-separate border-spacing-0.5">
        <thead>
          <tr>
            <td className="pe-2 pb-1 text-end align-bottom text-xs text-muted">
              Picked →<br />
              Expected ↓
            </td>
            {tools.map((tool) => (
              <th key={tool} scope="col" className="align-bottom font-mono text-xs font-normal">
                <span
                  title={nameOf(tool)}
                  className="mb-1 inline-block max-h-44 rotate-180 truncate [writing-mode:vertical-rl]"
                >
                  {nameOf(tool)}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tools.map((expected) => (
            <tr key={expected}>
              <th
                scope="row"
                title={nameOf(expected)}
                className="max-w-56 truncate pe-2 text-end font-mono text-xs font-normal"
              >
                {nameOf(expected)}
              </th>
              {tools.map((picked) => {
                const cell = cells.find((candidate) => candidate.expected === expected && candidate.picked === picked);
                return (
                  <td key={picked} className="size-10 min-w-10 rounded bg-sunken p-0">
                    {cell && (
                      <button
                        type="button"
                        onClick={() => onOpen(cell)}
                        className={clsx(
                          "size-10 rounded font-medium hover:outline-2",
                          isWrong(cell)
                            ? "border border-failed/50 bg-failed-soft text-failed"
                            : "bg-good-soft text-good",
                        )}
                      >
                        {cell.outcomes.length}
                        <span className="sr-only">
                          {" "}
                          {isWrong(cell) ? `wrong: ${nameOf(picked)} in place of ${nameOf(expected)}` : "right"}
                        </span>
                      </button>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {all.length > MOST_TOOLS && (
        <p className="mt-2 text-xs text-muted">
          The {MOST_TOOLS} most confused of {all.length} tools.
        </p>
      )}
    </div>
  );
}
