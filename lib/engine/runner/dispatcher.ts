import type { RunLog } from "../../store/runs/run-log";

/** Work that is done again and again. It is safe to cut short, and to do in two processes at once. */
export type RecurringTask = { name: string; everyMs: number; work(): Promise<unknown> };

/** Decides in which process, and when, a run is driven. It is all that differs between SQLite and PostgreSQL. */
export type Dispatcher = {
  /** Whether a new run would have to wait its turn, and how many wait already. */
  backlog(): Promise<{ queues: boolean; waiting: number }>;
  /** Sees to it that the run is driven. It resolves once the log is on disk, or with `wait`, once the run is at rest. */
  dispatch(log: RunLog, wait: boolean): Promise<RunLog>;
  /** Resolves once the run is at rest, or this process is shutting down. */
  waitUntilIdle(id: string): Promise<RunLog>;
  /** Takes up unfinished runs, now and whenever one is left behind, and does the chores. */
  start(chores: RecurringTask[]): Promise<void>;
  stop(): Promise<void>;
};
