import type { NewEvent, RunEvent } from "../core/events";
import { stringifyJson } from "../core/json";
import { LIMITS } from "../core/limits";
import { isAtRest } from "../core/next";
import { Refusal } from "../core/refusal";
import type { RunState } from "../core/run-state";
import { newId } from "../store/ids";
import type { RunLog } from "../store/run-log";
import { Superseded } from "../store/storage-failure";
import { placeIn } from "./conversation";
import type { Dispatcher } from "./dispatcher";
import type { Driver } from "./driver";
import type { Stores } from "./live-run";
import { type Beginning, newLog } from "./new-log";

export type NewRun = Omit<
  Beginning,
  "conversation" | "conversationId" | "earlierContext" | "turn" | "parent" | "queued"
> & {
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
    // Its refusal waits until the run is known to be new, since a repeated request finds its own run in the way.
    const found = conversation ? await placeIn(this.stores, conversation, request).catch((error: Error) => error) : {};
    if (given && (await db.run.count({ where: { id: given } }))) return wait ? this.rest(given) : this.read(given);
    if (found instanceof Error) throw found;

    this.#refuseIfDraining();
    const { queues, waiting } = await this.dispatcher.backlog();
    if (waiting >= LIMITS.queuedRuns)
      throw new Refusal("too_many_requests", `${LIMITS.queuedRuns} runs are already queued. Try again later.`);

    const id = given ?? newId();
    const place = { conversation: id, ...found };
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

  #refuseIfDraining(): void {
    if (this.driver.draining) throw new Refusal("unavailable", "Reins is shutting down. Try again in a moment.");
  }
}
