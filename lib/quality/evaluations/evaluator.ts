import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { invalid, messageOf, ReinsError } from "../../core/errors";
import { type CaseResult, type Evaluation, hasPassed } from "../../core/evaluation";
import { parseJson, stringifyJson } from "../../core/json/json";
import { workedMs } from "../../core/run/run-state";
import { spentBy } from "../../core/run/spending";
import type { Runner } from "../../engine/runner/runner";
import { logger } from "../../platform/logger";
import { withDeadline } from "../../platform/net/deadline";
import { newId } from "../../store/database";
import type { Stores } from "../../store/stores";
import type { Case } from "./cases";

const MAX_RUNS = 50_000;
const STORE_EVERY_MS = 500;
/** An evaluation whose process has stored nothing for this long is taken to have stopped with it. */
const SILENCE_MS = 15_000;

export type Plan = Pick<Evaluation, "agent" | "kind" | "draft" | "variants"> & {
  cases: Case[];
  repeats: number;
  concurrency: number;
};

/** Runs cases through the ordinary runner. Progress is stored as it goes, so any process can show or stop it. */
export class Evaluator {
  readonly #running = new Map<string, { evaluation: Evaluation; done: Promise<void>; stop: AbortController }>();

  constructor(
    private readonly stores: Stores,
    private readonly runner: Runner,
  ) {}

  async start({ cases, repeats, concurrency, ...plan }: Plan, wait: boolean): Promise<Evaluation> {
    const total = cases.length * plan.variants.length * repeats;
    if (total === 0) throw invalid(`${plan.agent} has no ${plan.kind === "tests" ? "tests" : "questions"} to run.`);
    if (total > MAX_RUNS) throw new ReinsError("too_large", `That is ${total} runs, and the limit is ${MAX_RUNS}.`);
    const evaluation: Evaluation = {
      id: newId(),
      ...plan,
      status: "running",
      createdAt: new Date().toISOString(),
      cases: cases.map(({ name, expected }) => ({ name, expected })),
      total,
      outcomes: [],
    };
    const { id, agent, kind, createdAt } = evaluation;
    await this.stores.db.evaluation.createMany({
      data: { id, agent, kind, total, createdAt, ...progressOf(evaluation) },
    });

    const progress = { evaluation, done: Promise.resolve(), stop: new AbortController() };
    const { signal } = progress.stop;
    setMaxListeners(0, signal);
    const places = cases.flatMap((_, index) =>
      plan.variants.flatMap((_, variant) => Array.from({ length: repeats }, () => ({ case: index, variant }))),
    );
    const attempts = pLimit(concurrency)
      .map(places, async (place) => {
        const { snapshot } = plan.variants[place.variant] as Plan["variants"][number];
        const outcome = await this.#attempt(cases[place.case] as Case, snapshot, signal);
        if (outcome) evaluation.outcomes.push({ ...place, ...outcome });
      })
      .then(() => true);
    const keepStoring = async () => {
      // A larger one is stored less often.
      while (!(await Promise.race([attempts, sleep(STORE_EVERY_MS + evaluation.outcomes.length / 10)])))
        if (await this.#store(evaluation).catch(() => false)) progress.stop.abort();
      const status = evaluation.outcomes.length === total ? "finished" : "stopped";
      await this.#store({ ...evaluation, status });
      evaluation.status = status;
    };
    progress.done = keepStoring()
      .catch((error) => logger.error(error, "An evaluation could not be stored"))
      .finally(() => this.#running.delete(evaluation.id));
    this.#running.set(evaluation.id, progress);
    if (wait) await progress.done;
    return evaluation;
  }

  async get(id: string): Promise<Evaluation> {
    const running = this.#running.get(id);
    if (running) return running.evaluation;
    const row = await this.stores.db.evaluation.findUnique({ where: { id } });
    if (!row) throw new ReinsError("not_found", `There is no evaluation with the id "${id}".`);
    const stored = parseJson<Evaluation>(row.data);
    const goesOn = this.stores.db.shared && Number(row.aliveUntil) > Date.now();
    return { ...stored, agent: row.agent, status: stored.status === "running" && !goesOn ? "stopped" : stored.status };
  }

  /** Starts no more runs, and stops those under way, which then count neither as passed nor as failed. */
  async stop(id: string): Promise<Evaluation> {
    const running = this.#running.get(id);
    running?.stop.abort();
    await running?.done;
    await this.stores.db.evaluation.updateMany({ where: { id }, data: { stopAsked: true } });
    while ((await this.get(id)).status === "running") await sleep(STORE_EVERY_MS);
    return this.get(id);
  }

  stopAll(): Promise<unknown> {
    return Promise.all([...this.#running.keys()].map((id) => this.stop(id)));
  }

  /** Nothing if the evaluation was stopped first. */
  async #attempt(
    { stage, judge }: Case,
    hash: string,
    stopped: AbortSignal,
  ): Promise<Omit<CaseResult, "case" | "variant"> | undefined> {
    if (stopped.aborted) return undefined;
    let run: string | undefined;
    try {
      const snapshot = await this.stores.snapshots.load(hash);
      const { id } = await this.runner.start({ ...(await stage(snapshot)), snapshot: hash }, false);
      run = id;
      return await withDeadline(undefined, stopped, async () => {
        const { state } = await this.runner.waitUntilIdle(id);
        return { run, ms: workedMs(state), cost: spentBy(state).cost, ...(await judge(state, snapshot)) };
      });
    } catch (error) {
      if (!stopped.aborted) return { problems: [messageOf(error)], ms: 0 };
      if (run)
        await this.runner.cancel(run).catch((err) => logger.warn({ err, run }, "A test's run could not be stopped"));
      return undefined;
    }
  }

  /** Resolves to whether it should stop: someone has asked for that, or has deleted its agent, and its row with it. */
  async #store(evaluation: Evaluation): Promise<boolean> {
    const [row] = await this.stores.db.evaluation.updateManyAndReturn({
      where: { id: evaluation.id },
      data: progressOf(evaluation),
      select: { stopAsked: true },
    });
    return row?.stopAsked ?? true;
  }
}

const progressOf = (evaluation: Evaluation) => ({
  passed: evaluation.outcomes.filter(hasPassed).length,
  aliveUntil: new Date(Date.now() + SILENCE_MS),
  data: stringifyJson(evaluation),
});
