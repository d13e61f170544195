import type { NewEvent, RunEvent } from "../core/events";
import { stringifyJson } from "../core/json";
import { LIMITS } from "../core/limits";
import { isAtRest } from "../core/next";
import { Refusal } from "../core/refusal";
import { isOver, type RunState, type Status } from "../core/run-state";
import { newId } from "../store/ids";
import type { RunLog } from "../store/run-log";
import { Superseded } from "../store/storage-failure";
import type { Dispatcher } from "./dispatcher";
import type { Driver } from "./driver";
import type { Stores } from "./live-run";
import { type Beginning, newLog, presentName } from "./new-log";

export type NewRun = Omit<Beginning, "conversation" | "turn" | "parent" | "queued"> & {
  /** If a run has this id already, that one is returned and nothing is started. */
  id?: string;
  conversation?: string;
  tokens?: Record<string, string>;
  /** For a fork, the events that it begins with. */
  kept?: RunEvent[];
};

/** What it takes to start and answer runs. */
export type RunServices = Stores & { runner: Runner };

export type RunAt = { id: string; agent: string; state: RunState };

const runAt = ({ id, agent, state }: RunLog): RunAt => ({ id, agent: agent ?? state.started.agent, state });

/** Starts, answers and stops runs, whichever process drives them. With `wait`, a method resolves once the run is at rest. */
export class Runner {
  constructor(
    private readonly stores: Stores,
    private readonly driver: Driver,
    private readonly dispatcher: Dispatcher,
  ) {}

  async start(request: NewRun, wait: boolean): Promise<RunAt> {
    const { id: given, tokens, conversation, kept = [], ...beginning } = request;
    const { db, vault } = this.stores;
    const last = conversation ? await db.run.findFirst({ where: { conversation }, orderBy: { turn: "desc" } }) : null;
    if (given && (await db.run.count({ where: { id: given } }))) return wait ? this.rest(given) : this.read(given);
    if (last) await this.#checkFollows(last, request);

    this.#refuseIfDraining();
    const { queues, waiting } = await this.dispatcher.backlog();
    if (waiting >= LIMITS.queuedRuns)
      throw new Refusal("too_many_requests", `${LIMITS.queuedRuns} runs are already queued. Try again later.`);

    const id = given ?? newId();
    const place = { conversation: conversation ?? id, ...(last && { previous: last.id, turn: last.turn + 1 }) };
    const sealed = tokens ? vault.seal(stringifyJson(tokens)) : null;
    const log = await newLog(this.stores, id, { ...beginning, ...place, queued: queues || undefined }, sealed);
    for (const event of kept) log.append(event);
    try {
      // Another request may be after the same id or the same turn, and the database picks one.
      if (given || conversation) await log.committed();
    } catch (error) {
      if (error instanceof Superseded) return this.start(request, wait);
      throw error;
    }
    return this.#proceed(log, wait);
  }

  async read(id: string): Promise<RunAt> {
    // Should the copy that is being driven fail to be written, what is stored is the truth.
    await this.driver
      .logOf(id)
      ?.committed()
      .catch(() => {});
    return runAt(await this.stores.journal.open(id));
  }

  /** Resolves once the run has ended or waits for a person. */
  async rest(id: string): Promise<RunAt> {
    return runAt(await this.dispatcher.rest(id));
  }

  /** Appends what a person answered to a waiting run. `eventOf` refuses an answer to something that is not being asked. */
  async answer(id: string, eventOf: (state: RunState) => NewEvent, wait: boolean): Promise<RunAt> {
    this.#refuseIfDraining();
    const append = (log: RunLog) => log.append(eventOf(log.state));
    return this.#proceed(await this.stores.journal.amend(id, append, this.driver.logOf(id)), wait);
  }

  async cancel(id: string): Promise<RunAt> {
    const [run] = await Promise.all((await this.driver.requestStop(id)).map((log) => this.#proceed(log, true)));
    return run as RunAt;
  }

  async #proceed(log: RunLog, wait: boolean): Promise<RunAt> {
    if (!isAtRest(log.state)) return runAt(await this.dispatcher.dispatch(log, wait));
    if (!log.savedStatus) await log.committed();
    return runAt(log);
  }

  async #checkFollows(
    last: { id: string; status: string; agent: string },
    { snapshot, previous }: NewRun,
  ): Promise<void> {
    if (previous && previous !== last.id) throw new Refusal("conflict", "The conversation has moved on.");
    if (!isOver(last.status as Status))
      throw new Refusal(
        "conflict",
        "The conversation's last run has not ended. Wait for it, answer its question, or stop it.",
      );
    if (last.agent !== presentName(this.stores.catalog, await this.stores.snapshots.load(snapshot)))
      throw new Refusal("conflict", `That conversation is with another agent, ${last.agent}.`);
  }

  #refuseIfDraining(): void {
    if (this.driver.draining) throw new Refusal("unavailable", "Reins is shutting down. Try again in a moment.");
  }
}
