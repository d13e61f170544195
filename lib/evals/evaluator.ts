import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { type Evaluation, hasPassed, type Outcome } from "../core/evaluation";
import { parseJson, stringifyJson } from "../core/json";
import { invalid, messageOf, Refusal } from "../core/refusal";
import { workedMs } from "../core/run-state";
import { logger } from "../log/logger";
import type { Stores } from "../runner/live-run";
import type { Runner } from "../runner/runner";
import { newId } from "../store/ids";
import type { Case } from "./cases";

const MAX_RUNS = 50_000;
const STORE_EVERY_MS = 500;
/** An evaluation whose process has stored nothing for this long is taken to have stopped with it. */
const SILENCE_MS = 15_000;

export type Plan = Pick<Evaluation, "agent" | "kind" | "variants"> & {
  cases: Case[];
  repeats: number;
  concurrency: number;
};

/** Runs cases through the ordinary runner. Progress is stored as it goes, so any process can show or stop it. */
export class Evaluator {
  readonly #running = new Map<string, { evaluation: Evaluation; done: Promise<void>; stopped: boolean }>();

  constructor(
    private readonly stores: Stores,
    private readonly runner: Runner,
  ) {}

  async start({ cases, repeats, concurrency, ...plan }: Plan, wait: boolean): Promise<Evaluation> {
    const total = cases.length * plan.variants.length * repeats;
    if (total === 0) throw invalid(`${plan.agent} has no ${plan.kind === "tests" ? "tests" : "questions"} to run.`);
    if (total > MAX_RUNS) throw new Refusal("too_large", `That is ${total} runs, and the limit is ${MAX_RUNS}.`);
    const evaluation: Evaluation = {
      id: newId(),
      ...plan,
      status: "running",
      createdAt: new Date().toISOString(),
      cases: cases.map(({ name, expected }) => ({ name, expected })),
      total,
      outcomes: [],
    };
    await this.#store(evaluation);

    const progress = { evaluation, done: Promise.resolve(), stopped: false };
    const places = cases.flatMap((_, index) =>
      plan.variants.flatMap((_, variant) => Array.from({ length: repeats }, () => ({ case: index, variant }))),
    );
    const attempts = pLimit(concurrency)
      .map(places, async (place) => {
        if (progress.stopped) return;
        const { snapshot } = plan.variants[place.variant] as Plan["variants"][number];
        evaluation.outcomes.push({ ...place, ...(await this.#attempt(cases[place.case] as Case, snapshot)) });
      })
      .then(() => true);
    const keepStoring = async () => {
      // A larger one is stored less often.
      while (!(await Promise.race([attempts, sleep(STORE_EVERY_MS + evaluation.outcomes.length / 10)])))
        if (await this.#store(evaluation).catch(() => false)) progress.stopped = true;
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
    if (!row) throw new Refusal("not_found", `There is no evaluation with the id "${id}".`);
    const stored = parseJson<Evaluation>(row.data);
    const goesOn = this.stores.db.shared && Number(row.aliveUntil) > Date.now();
    return { ...stored, agent: row.agent, status: stored.status === "running" && !goesOn ? "stopped" : stored.status };
  }

  /** Starts no more runs, and resolves once those under way have ended. */
  async stop(id: string): Promise<Evaluation> {
    const running = this.#running.get(id);
    if (running) running.stopped = true;
    await running?.done;
    await this.stores.db.evaluation.updateMany({ where: { id }, data: { stopAsked: true } });
    while ((await this.get(id)).status === "running") await sleep(STORE_EVERY_MS);
    return this.get(id);
  }

  stopAll(): Promise<unknown> {
    return Promise.all([...this.#running.keys()].map((id) => this.stop(id)));
  }

  async #attempt({ stage, judge }: Case, snapshot: string): Promise<Omit<Outcome, "case" | "variant">> {
    try {
      const staged = await stage(await this.stores.snapshots.load(snapshot));
      const { id, state } = await this.runner.start({ ...staged, snapshot }, true);
      return { run: id, ms: workedMs(state), cost: state.cost, ...(await judge(state)) };
    } catch (error) {
      return { problems: [messageOf(error)], ms: 0 };
    }
  }

  /** Resolves to whether someone has asked for it to stop. */
  async #store(evaluation: Evaluation): Promise<boolean> {
    const { id, agent, kind, total, outcomes, createdAt } = evaluation;
    const result = {
      passed: outcomes.filter(hasPassed).length,
      aliveUntil: new Date(Date.now() + SILENCE_MS),
      data: stringifyJson(evaluation),
    };
    const { stopAsked } = await this.stores.db.evaluation.upsert({
      where: { id },
      create: { id, agent, kind, total, createdAt, ...result },
      update: result,
      select: { stopAsked: true },
    });
    return stopAsked;
  }
}
