import { EventEmitter } from "node:events";
import type { Delta, NewEvent, RunEvent, RunUpdate, Started } from "../core/events";
import { fold, foldAll, initialState } from "../core/fold";
import { stringifyJson } from "../core/json";
import type { Refusal } from "../core/refusal";
import { type RunState, type Status, statusOf } from "../core/run-state";
import { logger } from "../telemetry/log";
import type { Database } from "./database";
import { insertRows } from "./insert-rows";
import { identityOf, progressOf, readRun, toolUsesOf } from "./run-rows";
import { storageFailure } from "./storage-failure";

const FLUSH_AFTER_MS = 20;
/** After a failed write, the disk must take this much before runs go on. */
const HEADROOM_BYTES = 2 ** 20;

/** One run's log, open for appending. Its state runs ahead of the disk until `committed` resolves. */
export class RunLog {
  unsaved: RunEvent[] = [];
  /** What the run's row says; nothing before the row exists. */
  savedStatus?: Status;
  /** The agent's name now, where the run was read from its row. */
  agent?: string;
  /** Once a write fails, this copy is ahead of the disk for good, and the run must be opened again. */
  failure?: Refusal;
  flushed: Promise<void> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    readonly id: string,
    public state: RunState,
    readonly callerTokens: string | null,
  ) {}

  /** An event that is copied from another log keeps its time. */
  append(event: NewEvent | RunEvent): void {
    if (this.failure) throw this.failure;
    const timed = { ...event, at: "at" in event ? event.at : Date.now() };
    this.state = fold(this.state, timed);
    this.journal.enqueue(this, timed);
  }

  async committed(): Promise<void> {
    if (this.unsaved.length > 0) this.journal.hurry();
    await this.flushed;
    if (this.failure) throw this.failure;
  }
}

type Batch = { logs: Set<RunLog>; flushed: Promise<void>; hurry(): void };

/** Writes the appends of all runs in shared transactions, since the wait for the disk is most of a commit's cost. */
export class Journal {
  /** Emits under a run's id. Events are announced only once they are on disk. */
  readonly updates = new EventEmitter<Record<string, [RunUpdate]>>().setMaxListeners(0);
  /** Emits for each commit of a run, only in the process that made it. `state` is the state after `events`. */
  readonly commits = new EventEmitter<{ commit: [{ id: string; events: RunEvent[]; state: RunState }] }>();
  /** What each model has written so far of its present reply, for whoever starts watching late. */
  readonly partialReplies = new Map<string, Required<Delta>>();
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
      return this.#write([...logs].filter((log) => !log.failure));
    });
    return { logs, hurry, flushed: this.#writing };
  }

  async #write(logs: RunLog[]): Promise<void> {
    const writes = logs.map((log) => {
      const events = log.unsaved.splice(0);
      return { log, events, state: log.state, seq: log.state.seq - events.length, status: statusOf(log.state) };
    });
    // A run's row is brought up to date only when its status changes.
    const summarised = writes.filter(({ log, status }) => log.savedStatus !== status).map(({ log }) => log);
    const changed = summarised.filter((log) => log.savedStatus);
    const { run, toolUse } = this.db;
    try {
      const rows = summarised
        .filter((log) => !log.savedStatus)
        .map(({ id, callerTokens, state }) => ({ id, callerTokens, ...identityOf(state), ...progressOf(state) }));
      const batches = writes.map(({ log, seq, events }) => ({ runId: log.id, seq, events: stringifyJson(events) }));
      const uses = summarised.flatMap(({ id, state }) => toolUsesOf(id, state));
      await this.db.$transaction([
        ...insertRows(this.db, "Run", rows),
        ...insertRows(this.db, "EventBatch", batches),
        ...changed.map(({ id, state }) => run.updateMany({ where: { id }, data: progressOf(state) })),
        ...(changed.length > 0 ? [toolUse.deleteMany({ where: { runId: { in: changed.map(({ id }) => id) } } })] : []),
        ...insertRows(this.db, "ToolUse", uses),
      ]);
    } catch (error) {
      const failure = storageFailure(error);
      logger.error(failure.message);
      this.#failedLately = true;
      for (const log of logs) log.failure = failure;
      return;
    }
    for (const { log, events, state, seq, status } of writes) {
      log.savedStatus = status;
      this.commits.emit("commit", { id: log.id, events, state });
      for (const [i, event] of events.entries()) this.updates.emit(log.id, { seq: seq + i, event });
    }
  }
}
