import { ReinsError } from "../core/errors";
import type { CaseResult, Evaluation } from "../core/evaluation";
import { parseJson } from "../core/json/json";
import type { Database } from "./database";
import { readJobResults } from "./jobs";

/** While an evaluation runs, its results are in the job with the same id. They move to its own row when the job ends. */
export async function readEvaluation(db: Database, id: string): Promise<Evaluation> {
  // The job is read first. If it ends in between, the evaluation's row is complete by the time that it is read.
  const results = await readJobResults<CaseResult>(db, id);
  const row = await db.evaluation.findUnique({ where: { id } });
  if (!row) throw new ReinsError("not_found", `There is no evaluation with the id "${id}".`);
  const stored = parseJson<Evaluation>(row.data);
  if (stored.status !== "running") return stored;
  // Release 0.1 had no jobs, and left an evaluation "running" when its process died.
  return results ? { ...stored, outcomes: results } : { ...stored, status: "stopped" };
}
