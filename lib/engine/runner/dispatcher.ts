import type { RunLog } from "../../store/runs/run-log";

/** Work that is repeated on a timer. It must be safe to interrupt, and to run in two processes at once. */
export type RecurringTask = { name: string; everyMs: number; work(): Promise<unknown> };

/** Decides when and in which process a run is driven. engine/dispatch has one for SQLite and one for PostgreSQL. */
export type Dispatcher = {
  /** Whether a new run would be queued, and how many runs are queued already. */
  backlog(): Promise<{ queues: boolean; waiting: number }>;
  /** Has the run driven. It resolves once the log is stored, or with `wait`, once the run is idle. */
  dispatch(log: RunLog, wait: boolean): Promise<RunLog>;
  /** Resolves once the run is idle, or this process is shutting down. */
  waitUntilIdle(id: string): Promise<RunLog>;
  /** Starts the recurring tasks, and keeps resuming the runs that no process is driving. */
  start(tasks: RecurringTask[]): Promise<void>;
  stop(): Promise<void>;
};
