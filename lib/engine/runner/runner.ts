import { ReinsError } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import type { NewEvent, RunEvent } from "../../core/run/events";
import { isIdle } from "../../core/run/next";
import type { RunState } from "../../core/run/run-state";
import { newId } from "../../store/database";
import { StaleLogError } from "../../store/errors";
import type { RunLog } from "../../store/runs/run-log";
import type { GlobalStores, Stores } from "../../store/stores";
import { placeInConversation } from "./conversation";
import type { Dispatcher } from "./dispatcher";
import type { Driver } from "./driver";
import { newLog, type StartFields } from "./new-log";

export type NewRun = Omit<
  StartFields,
  "conversation" | "conversationId" | "earlierContext" | "turn" | "parent" | "queued"
> & {
  /** If a run has this id already, that one is returned and nothing is started. */
  id?: string;
  conversation?: string;
  tokens?: Record<string, string>;
  /** The events that a fork copies from its origin. */
  kept?: RunEvent[];
};

/** The stores, and the runner that starts and resumes runs. */
export type RunServices = Stores & { runner: Runner };
export type GlobalServices = GlobalStores & { runner: Runner };

/** A run's state, with its agent's current name. */
export type CurrentRun = { id: string; agent: string; state: RunState };

const currentRun = ({ id, agent, state }: RunLog): CurrentRun => ({ id, agent, state });

/** Starts, resumes and stops runs, whichever process drives them. With `wait`, a method resolves once the run is idle. */
export class Runner {
  constructor(
    private readonly stores: GlobalStores,
    private readonly driver: Driver,
    private readonly dispatcher: Dispatcher,
  ) {}

  async start(request: NewRun, wait: boolean): Promise<CurrentRun> {
    const { id: given, tokens, conversation, kept = [], ...fields } = request;
    const { db, vault } = this.stores;
    // A repeated request conflicts with its own first run, so this error is thrown only if the run turns out to be new.
    const found = conversation
      ? await placeInConversation(this.stores, conversation, request).catch((error: Error) => error)
      : {};
    if (given && (await db.run.count({ where: { id: given } })))
      return wait ? this.waitUntilIdle(given) : this.read(given);
    if (found instanceof Error) throw found;

    this.#refuseIfDraining();
    const { queues, waiting } = await this.dispatcher.backlog();
    if (waiting >= LIMITS.queuedRuns)
      throw new ReinsError("too_many_requests", `${LIMITS.queuedRuns} runs are already queued. Try again later.`);

    const id = given ?? newId();
    const place = { conversation: id, ...found };
    const sealed = tokens ? vault.seal(stringifyJson(tokens)) : null;
    const log = await newLog(this.stores, id, { ...fields, ...place, queued: queues || undefined }, sealed);
    for (const event of kept) log.append(event);
    try {
      // Another request may want the same id or the same turn. The database accepts only one.
      if (given || conversation) await log.committed();
    } catch (error) {
      if (error instanceof StaleLogError) return this.start(request, wait);
      throw error;
    }
    return this.#proceed(log, wait);
  }

  async read(id: string): Promise<CurrentRun> {
    // The copy in memory is written first. If that fails, the stored log is still correct.
    await this.driver
      .logOf(id)
      ?.committed()
      .catch(() => {});
    return currentRun(await this.stores.journal.open(id));
  }

  /** Resolves once the run has ended or waits for a person. */
  async waitUntilIdle(id: string): Promise<CurrentRun> {
    return currentRun(await this.dispatcher.waitUntilIdle(id));
  }

  /** Appends a person's decision or reply to a waiting run. `eventOf` throws if the run is not waiting for it. */
  async resume(id: string, eventOf: (state: RunState) => NewEvent, wait: boolean): Promise<CurrentRun> {
    this.#refuseIfDraining();
    const append = (log: RunLog) => log.append(eventOf(log.state));
    return this.#proceed(await this.stores.journal.amend(id, append, this.driver.logOf(id)), wait);
  }

  async cancel(id: string): Promise<CurrentRun> {
    const [run] = await Promise.all((await this.driver.requestStop(id)).map((log) => this.#proceed(log, true)));
    return run as CurrentRun;
  }

  async #proceed(log: RunLog, wait: boolean): Promise<CurrentRun> {
    if (!isIdle(log.state)) return currentRun(await this.dispatcher.dispatch(log, wait));
    await log.created();
    return currentRun(log);
  }

  #refuseIfDraining(): void {
    if (this.driver.draining) throw new ReinsError("unavailable", "Reins is shutting down. Try again in a moment.");
  }
}
