// An evaluation is a job with one row for each repeat of each case on each variant.
import { invalid, messageOf, ReinsError } from "../../core/errors";
import { type CaseResult, type Evaluation, hasPassed } from "../../core/evaluation";
import { parseJson, stringifyJson } from "../../core/json/json";
import { workedMs } from "../../core/run/run-state";
import { spentBy } from "../../core/run/spending";
import type { JobHandler } from "../../engine/jobs/job-worker";
import type { Jobs } from "../../engine/jobs/jobs";
import { newId } from "../../store/database";
import { StorageError } from "../../store/errors";
import { type GlobalStores, inProject, type Stores } from "../../store/stores";
import { type Case, labelOf, stepsOf } from "./cases";

const MAX_RUNS = 50_000;

type Spec = Pick<Evaluation, "variants"> & { cases: Case[]; repeats: number };
type Plan = Spec & Pick<Evaluation, "agent" | "kind" | "draft"> & { concurrency: number };

/** Resolves to the evaluation's id once it is stored. */
export async function startEvaluation({ db, catalog, jobs }: Stores & { jobs: Jobs }, plan: Plan): Promise<string> {
  const { agent, kind, draft, cases, variants, repeats, concurrency } = plan;
  const total = cases.length * variants.length * repeats;
  if (total === 0) throw invalid(`${agent} has no ${kind === "tests" ? "tests" : "questions"} to run.`);
  if (total > MAX_RUNS) throw new ReinsError("too_large", `That is ${total} runs, and the limit is ${MAX_RUNS}.`);

  const summary = { id: newId(), kind, total, createdAt: new Date().toISOString() };
  const { id } = summary;
  const evaluation: Evaluation = {
    ...summary,
    agent,
    status: "running",
    draft,
    variants,
    cases: cases.map(labelOf),
    outcomes: [],
  };
  const spec: Spec = { cases, variants, repeats };
  const agentId = catalog.get("agent", agent).id;
  await jobs.start({ id, kind: "evaluation", agentId, spec, rowCount: total, concurrency }, [
    db.evaluation.createMany({ data: { ...summary, agentId, passed: 0, data: stringifyJson(evaluation) } }),
  ]);
  return id;
}

/** These errors say nothing about the agent, so the case is tried again. */
const isTemporary = (error: unknown) =>
  error instanceof StorageError || (error instanceof ReinsError && error.code === "too_many_requests");

export const evaluationHandler = (stores: GlobalStores): JobHandler<Spec, CaseResult> => ({
  async processRow({ cases, variants, repeats }, row) {
    const cell = Math.floor(row.index / repeats);
    const position = { case: Math.floor(cell / variants.length), variant: cell % variants.length };
    const hash = variants[position.variant]?.snapshot as string;
    try {
      const snapshot = await stores.snapshots.load(hash);
      const { prepare, judge } = stepsOf(inProject(stores, snapshot.projectId), cases[position.case] as Case);
      const { id, state } = await row.run({ ...(await prepare(snapshot)), snapshot: hash });
      return {
        ...position,
        run: id,
        ms: workedMs(state),
        cost: spentBy(state).cost,
        ...(await judge(state, snapshot)),
      };
    } catch (error) {
      if (isTemporary(error)) throw error;
      return { ...position, problems: [messageOf(error)], ms: 0 };
    }
  },

  async finish(id, results) {
    const { db } = stores;
    const row = await db.evaluation.findUnique({ where: { id } });
    if (!row) return [];
    const status = results.length === row.total ? "finished" : "stopped";
    const data = stringifyJson({ ...parseJson<Evaluation>(row.data), status, outcomes: results });
    return [db.evaluation.updateMany({ where: { id }, data: { passed: results.filter(hasPassed).length, data } })];
  },
});
