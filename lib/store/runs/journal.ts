import { EventEmitter } from "node:events";
import type { Delta, RunEvent, Started } from "../../core/run/events";
import { foldAll, initialState } from "../../core/run/fold";
import { statusOf } from "../../core/run/run-state";
import { logger } from "../../platform/logger";
import type { Database } from "../database";
import { isWriteConflict, StaleLogError, storageError } from "../errors";
import type { Appended } from "../notifications";
import { appendedBy, type Commit, statementsOf } from "./commit";
import { PartialReplies } from "./partial-replies";
import { type LogWriter, RunLog } from "./run-log";
import { readRun } from "./run-rows";

const FLUSH_AFTER_MS = 20;
/** After a failed write, runs continue only once the database has accepted a write of this size. */
const HEADROOM_BYTES = 2 ** 20;

type Batch = { logs: Set<RunLog>; written: Promise<void>; flushSoon(): void };
type Write = { log: RunLog; commit: Commit };

/** Writes the events of all runs in shared transactions, because waiting for the disk is most of a commit's cost. */
export class Journal implements LogWriter {
  /** Emits a run's id when more of its log is stored. The events are included if this process wrote them. */
  readonly appends = new EventEmitter<Record<string, [Appended & { events?: RunEvent[] }]>>().setMaxListeners(0);
  /** Emits a run's id for each piece of text that its model streams. */
  readonly deltas = new EventEmitter<Record<string, [Delta]>>().setMaxListeners(0);
  readonly replies = new PartialReplies((id, delta) => this.deltas.emit(id, delta));
  /** Emits every commit that this process makes, for any run. */
  readonly commits = new EventEmitter<{ commit: [Commit] }>();
  #nextBatch?: Batch;
  #lastWrite: Promise<void> = Promise.resolve();
  #failedRecently = false;

  constructor(private readonly db: Database) {}

  create(id: string, started: Started, callerTokens: string | null): RunLog {
    return new RunLog(this, id, initialState({ ...started, at: Date.now() }), { agent: started.agent, callerTokens });
  }

  async open(id: string): Promise<RunLog> {
    const { events, agent, callerTokens } = await readRun(this.db, id);
    const state = foldAll(events);
    return new RunLog(this, id, state, { agent, callerTokens, status: statusOf(state) });
  }

  /** Lets `change` append to a log, and commits. If another writer is first, `change` is called again on the new log. */
  async amend(id: string, change: (log: RunLog) => void, copy?: RunLog): Promise<RunLog> {
    const log = copy && !copy.failure ? copy : await this.open(id);
    change(log);
    return log.committed().then(
      () => log,
      (error) => (error instanceof StaleLogError ? this.amend(id, change) : Promise.reject(error)),
    );
  }

  schedule(log: RunLog): Promise<void> {
    this.#nextBatch ??= this.#newBatch();
    this.#nextBatch.logs.add(log);
    return this.#nextBatch.written;
  }

  flushSoon(): void {
    this.#nextBatch?.flushSoon();
  }

  async isWritable(): Promise<boolean> {
    if (!this.#failedRecently) return true;
    const key = "write-check";
    try {
      await this.db.setting.deleteMany({ where: { key } });
      await this.db.setting.createMany({ data: { key, value: " ".repeat(HEADROOM_BYTES) } });
      await this.db.setting.deleteMany({ where: { key } });
      this.#failedRecently = false;
    } catch {
      // The first failure has been logged already.
    }
    return !this.#failedRecently;
  }

  #newBatch(): Batch {
    const logs = new Set<RunLog>();
    let flushSoon = () => {};
    const due = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, FLUSH_AFTER_MS);
      flushSoon = () => {
        clearTimeout(timer);
        // Waiting for one turn of the event loop lets other runs join the same commit.
        setImmediate(resolve);
      };
    });
    this.#lastWrite = Promise.all([due, this.#lastWrite]).then(() => {
      this.#nextBatch = undefined;
      return this.#write([...logs].filter((log) => !log.failure).map((log) => ({ log, commit: log.takeCommit() })));
    });
    return { logs, flushSoon, written: this.#lastWrite };
  }

  async #write(writes: Write[]): Promise<void> {
    if (writes.length === 0) return;
    const commits = writes.map(({ commit }) => commit);
    try {
      await this.db.$transaction(statementsOf(this.db, commits));
    } catch (error) {
      return this.#handleFailure(writes, error);
    }
    for (const { log, commit } of writes) {
      log.markSaved(commit);
      this.commits.emit("commit", commit);
      this.appends.emit(commit.id, { ...appendedBy(commit), events: commit.events });
    }
  }

  async #handleFailure(writes: Write[], error: unknown): Promise<void> {
    const isConflict = isWriteConflict(error);
    if (isConflict && writes.length > 1) {
      // Splitting the batch in half finds the few logs that lost a race, and saves the others.
      const half = writes.length >> 1;
      await this.#write(writes.slice(0, half));
      return this.#write(writes.slice(half));
    }
    const failure = isConflict ? new StaleLogError() : storageError(error);
    for (const { log } of writes) log.markFailed(failure);
    if (isConflict) return;
    logger.error(failure.message);
    this.#failedRecently = true;
  }
}
