import type { NewEvent, RunEvent } from "../../core/run/events";
import { fold } from "../../core/run/fold";
import { next } from "../../core/run/next";
import { type RunState, type Status, statusOf } from "../../core/run/run-state";
import { StaleLogError, type StorageError } from "../errors";
import type { Commit } from "./commit";

export type LogWriter = {
  /** Adds the log to the next transaction, and resolves when that transaction has ended. */
  schedule(log: RunLog): Promise<void>;
  /** Starts the next transaction now, because someone is waiting for it. */
  flushSoon(): void;
};

type Stored = {
  /** The agent's current name. It differs from the name in the events after a rename. */
  agent: string;
  callerTokens: string | null;
  /** The status in the run's row. A new run has no row yet. */
  status?: Status;
};

/** One copy of a run's log, open for appending. Its state is ahead of the database until `committed` resolves. */
export class RunLog {
  readonly agent: string;
  readonly callerTokens: string | null;
  #state: RunState;
  #storedStatus?: Status;
  #unsaved: RunEvent[] = [];
  #written: Promise<void> = Promise.resolve();
  #failure?: StorageError;
  #onStale?: () => void;

  constructor(
    private readonly writer: LogWriter,
    readonly id: string,
    state: RunState,
    stored: Stored,
  ) {
    this.#state = state;
    this.agent = stored.agent;
    this.callerTokens = stored.callerTokens;
    this.#storedStatus = stored.status;
    if (!stored.status) this.#schedule(state.started);
  }

  get state(): RunState {
    return this.#state;
  }

  /** Once this is set, the copy differs from the database for good, and the run must be opened again. */
  get failure(): StorageError | undefined {
    return this.#failure;
  }

  /** Whether the run has no row in the database yet. */
  get isNew(): boolean {
    return !this.#storedStatus;
  }

  /** Whether every event has been sent to the database, and no write has failed. */
  get isSaved(): boolean {
    return !this.#failure && this.#unsaved.length === 0;
  }

  /** An event that is copied from another log keeps its time. */
  append(event: NewEvent | RunEvent): void {
    if (this.#failure) throw this.#failure;
    const timed = { ...event, at: "at" in event ? event.at : Date.now() };
    this.#state = fold(this.#state, timed);
    this.#schedule(timed);
  }

  /** Ends a run that is stopping. That needs no model and no tool, so any process can do it. */
  finishStopping(): void {
    for (let step = next(this.#state); step.do === "record"; step = next(this.#state)) this.append(step.event);
  }

  async committed(): Promise<void> {
    if (this.#unsaved.length > 0) this.writer.flushSoon();
    await this.#written;
    if (this.#failure) throw this.#failure;
  }

  /** Resolves once the run has a row, so that others can find it and refer to it. */
  async created(): Promise<void> {
    if (this.isNew) await this.committed();
  }

  /** The listener is called each time that this copy learns of an append by another writer. */
  onStale(listener: () => void): void {
    this.#onStale = listener;
  }

  /**
   * Reports that the database has an event at `seq`. If this copy has not got that far, another writer appended it.
   * An earlier `seq` may also be another writer's, in a race with this copy. Only the failed write shows that.
   */
  noteStoredEvent(seq: number): void {
    if (seq >= this.#nextSeqToWrite) this.markFailed(new StaleLogError());
  }

  // The journal calls the three methods below as it writes.

  takeCommit(): Commit {
    const { id, state, callerTokens } = this;
    const seq = this.#nextSeqToWrite;
    return { id, seq, events: this.#unsaved.splice(0), state, callerTokens, storedStatus: this.#storedStatus };
  }

  markSaved({ state }: Commit): void {
    this.#storedStatus = statusOf(state);
  }

  markFailed(error: StorageError): void {
    this.#failure ??= error;
    if (error instanceof StaleLogError) this.#onStale?.();
  }

  get #nextSeqToWrite(): number {
    return this.#state.seq - this.#unsaved.length;
  }

  #schedule(event: RunEvent): void {
    this.#unsaved.push(event);
    this.#written = this.writer.schedule(this);
  }
}
