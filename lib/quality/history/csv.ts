import { foldAll } from "../../core/run/fold";
import { answerOrErrorOf } from "../../core/run/run-state";
import type { Database } from "../../store/database";
import { PREVIEW_LENGTH, readRun } from "../../store/runs/run-rows";
import type { RunSelection } from "./filter";
import { listRuns } from "./list";

const COLUMNS = [
  "id",
  "createdAt",
  "agent",
  "version",
  "via",
  "kind",
  "status",
  "input",
  "outcome",
  "error",
  "steps",
  "errors",
  "tokens",
  "cost",
  "workedMs",
  "totalCost",
  "userIssuer",
  "userId",
  "userName",
  "userEmail",
] as const;

const UNKNOWN = "unknown";

/** A spreadsheet would run a cell that begins so as a formula. An apostrophe in front keeps it text. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

/** Every run that a filter selects, a page at a time. */
export async function* runsAsCsv(db: Database, filter: RunSelection): AsyncGenerator<string> {
  const { default: Papa } = await import("papaparse");
  // Without the byte-order mark, Excel misreads every script but Latin.
  yield `\ufeff${COLUMNS.join(",")}\r\n`;
  let cursor: string | undefined;
  do {
    const page = await listRuns(db, filter, { limit: 1000, cursor });
    for (const row of page.items) {
      if (row.input.length < PREVIEW_LENGTH && (row.outcome ?? "").length < PREVIEW_LENGTH) continue;
      const state = foldAll((await readRun(db, row.id)).events);
      Object.assign(row, { input: state.started.input, outcome: answerOrErrorOf(state) });
    }
    const rows = page.items.map((run) => {
      const { tokens, unmetered, cost, totalCost } = run;
      const row = {
        ...run,
        tokens: unmetered ? UNKNOWN : tokens,
        cost: cost ?? UNKNOWN,
        totalCost: totalCost ?? UNKNOWN,
      };
      return COLUMNS.map((column) => row[column] ?? "");
    });
    if (rows.length > 0) yield `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
    cursor = page.next;
  } while (cursor);
}
