import { EventEmitter } from "node:events";
import type { Delta, RunEvent, Started } from "../../core/run/events";
import { foldAll, initialState } from "../../core/run/fold";
import { statusOf } from "../../core/run/run-state";
import { logger } from "../../platform/logger";
import type { Database } from "../database";
import { isWriteConflict, StaleLogError, storageError } from "../errors";
import type { Appended } from "../notifications";
import { type Commit, statementsOf, takeCommit } from "./commit";
import { PartialReplies } from "./partial-replies";
import { RunLog } from "./run-log";
import { readRun } from "./run-rows";

const FLUSH_AFTER_MS = 20;
/** After a failed write, the disk must take this much before runs go on. */
const HEADROOM_BYTES = 2 ** 20;

type Batch = { logs: Set<RunLog>; flushed: Promise<void>; hurry(): void };

/** Writes the appends of all runs in shared transactions, since the wait for the disk is most of a commit's cost. */
export class Journal {
  /** Emits under a run's id once more of it is on disk, with the events if this process wrote them. */
  readonly appends = new EventEmitter<Record<string, [Appended & { events?: RunEvent[] }]>>().setMaxListeners(0);
  /** Emits under a run's id as its model writes. */
  readonly deltas = new EventEmitter<Record<string, [Delta]>>().setMaxListeners(0);
  readonly replies = new PartialReplies((id, delta) => this.deltas.emit(id, delta));
  /** Emits for each commit of any run, only in the process that made it. */
  readonly commits = new EventEmitter<{ commit: [Pick<Commit, "id" | "events" | "state">] }>();
  #filling?: Batch;
  #writing: Promise<void> = Promise.resolve();
  #failedLately = false;

  constructor(private readonly db: Database) {}

  create(id: string, started: Started, callerTokens: string | null): RunLog {
    const timed = { ...started, at: Date.now() };
    const log = new RunLog(this, id, initialState(timed), callerTokens);
    this.enqueue(log, timed);
    return log;
  }

  async open(id: string): Promise<RunLog> {
    const { events, agent, callerTokens } = await readRun(this.db, id);
    const log = new RunLog(this, id, foldAll(events), callerTokens);
    log.savedStatus = statusOf(log.state);
    log.agent = agent;
    return log;
  }

  /** Appends to the log as it is stored, and commits. If another writer comes first, `change` decides again. */
  async amend(id: string, change: (log: RunLog) => void, copy?: RunLog): Promise<RunLog> {
    const log = copy && !copy.failure ? copy : await this.open(id);
    change(log);
    return log.committed().then(
      () => log,
      (error) => (error instanceof StaleLogError ? this.amend(id, change) : Promise.reject(error)),
    );
  }

  enqueue(log: RunLog, event: RunEvent): void {
    this.#filling ??= this.#newBatch();
    this.#filling.logs.add(log);
    log.unsaved.push(event);
    log.flushed = this.#filling.flushed;
  }

  hurry(): void {
    this.#filling?.hurry();
  }

  async isWritable(): Promise<boolean> {
    if (!this.#failedLately) return true;
    const key = "write-check";
    try {
      await this.db.setting.deleteMany({ where: { key } });
      await this.db.setting.createMany({ data: { key, value: " ".repeat(HEADROOM_BYTES) } });
      await this.db.setting.deleteMany({ where: { key } });
      this.#failedLately = false;
    } catch {
      // The failure that this follows has been logged.
    }
    return !this.#failedLately;
  }

  #newBatch(): Batch {
    const logs = new Set<RunLog>();
    let hurry = () => {};
    const due = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, FLUSH_AFTER_MS);
      hurry = () => {
        clearTimeout(timer);
        // One turn of the event loop lets other runs join the same commit.
        setImmediate(resolve);
      };
    });
    this.#writing = Promise.all([due, this.#writing]).then(() => {
      this.#filling = undefined;
      return this.#write([...logs].filter((log) => !log.failure).map(takeCommit));
    });
    return { logs, hurry, flushed: this.#writing };
  }

  async #write(commits: Commit[]): Promise<void> {
    try {
      if (commits.length > 0) await this.db.$transaction(statementsOf(this.db, commits));
    } catch (error) {
      return this.#failed(commits, error);
    }
    for (const commit of commits) {
      const { log, id, state, events, appended: growth } = commit;
      log.savedStatus = statusOf(state);
      this.commits.emit("commit", commit);
      this.appends.emit(id, { ...growth, events });
    }
  }

  async #failed(commits: Commit[], error: unknown): Promise<void> {
    const clashed = isWriteConflict(error);
    if (clashed && commits.length > 1) {
      // Halving finds the few that lost a race, and lets the others through.
      const half = commits.length >> 1;
      await this.#write(commits.slice(0, half));
      return this.#write(commits.slice(half));
    }
    const failure = clashed ? new StaleLogError() : storageError(error);
    for (const { log } of commits) {
      log.failure = failure;
      if (clashed) log.onSuperseded?.();
    }
    if (clashed) return;
    logger.error(failure.message);
    this.#failedLately = true;
  }
}
