import clsx from "clsx";
import { count } from "@/lib/core/text/words";
import { type Cell, isWrong, layoutOf, mistakeOf, nameOf } from "./cells";

type Props = { cells: Cell[]; onOpen(cell: Cell): void };

const WRONG = "border border-failed/50 bg-failed-soft text-failed";

function Grid({ tools, cells, onOpen }: Props & { tools: Cell["picked"][] }) {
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
                          isWrong(cell) ? WRONG : "bg-good-soft text-good",
                        )}
                      >
                        {cell.results.length}
                        <span className="sr-only"> {isWrong(cell) ? `wrong: ${mistakeOf(cell)}` : "right"}</span>
                      </button>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Mistakes({ cells, onOpen }: Props) {
  return (
    <ul aria-label="More mistakes" className="flex flex-col gap-0.5">
      {cells.map((cell) => (
        <li key={mistakeOf(cell)}>
          <button
            type="button"
            onClick={() => onOpen(cell)}
            className="flex w-full items-center gap-2 rounded text-start hover:bg-hover"
          >
            <span className={clsx("min-w-10 rounded py-1 text-center font-medium", WRONG)}>{cell.results.length}</span>
            <span className="sr-only"> wrong: </span>
            <span className="font-mono text-xs wrap-anywhere">{mistakeOf(cell)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function ConfusionMatrix({ cells, onOpen }: Props) {
  const { tools, listed, faultless } = layoutOf(cells);
  return (
    <>
      {tools.length > 0 && <Grid tools={tools} cells={cells} onOpen={onOpen} />}
      {listed.length > 0 && <Mistakes cells={listed} onOpen={onOpen} />}
      <p className="text-xs text-muted">
        {faultless > 0 && `Not shown: ${count(faultless, "tool")} with no mistakes. `}
        {tools.length > 0 && "Open a cell to see its questions and edit the tools' descriptions."}
      </p>
    </>
  );
}
