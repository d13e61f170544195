import type { RunLog } from "../store/journal";
import { LiveRun } from "./live-run";

/** One copy of each run for as long as anyone is using it, so that all appends to it go through one log. */
export class OpenRuns {
  readonly #runs = new Map<string, { run: Promise<LiveRun>; users: number }>();

  has(id: string): boolean {
    return this.#runs.has(id);
  }

  /** Resolves once `work` is done and what it appended is on disk. */
  async use<Value>(
    id: string,
    open: () => Promise<RunLog>,
    work: (run: LiveRun) => Promise<Value> | Value,
  ): Promise<Value> {
    const entry = this.#runs.get(id) ?? { run: open().then((log) => new LiveRun(log)), users: 0 };
    this.#runs.set(id, entry);
    entry.users++;
    try {
      const run = await entry.run;
      const value = await work(run);
      await run.log.committed();
      return value;
    } finally {
      if (--entry.users === 0) this.#runs.delete(id);
    }
  }
}
