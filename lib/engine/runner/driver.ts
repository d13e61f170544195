import { setTimeout as sleep } from "node:timers/promises";
import { invalid, isNotFound } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { openCalls, type RunState } from "../../core/run/run-state";
import type { Appended } from "../../store/notifications";
import type { RunLog } from "../../store/runs/run-log";
import { type GlobalStores, inProject } from "../../store/stores";
import { drive, isDone } from "./drive";
import { LiveRun } from "./live-run";
import { newLog } from "./new-log";
import { Slots } from "./slots";
import { forwardDecision, type InnerCall, type InnerRuns, rootOf } from "./steps/inner-run";
import { UnsavedOutcomes } from "./unsaved-outcomes";

/** How long a change that is in progress may still take after a Stop. */
const STOP_GRACE_MS = 2000;
/** At shutdown, runs get `LIMITS.drainMs` to finish. Changes that are still in progress then get this much more. */
const DRAIN_CHANGES_MS = 20_000;

/** Whether the run has sent a change, or called an agent that may be sending one, and has no result yet. */
const hasChangeInProgress = (state: RunState): boolean =>
  openCalls(state).some(({ phase, effect, innerRun }) => phase === "started" && (effect !== "read" || innerRun));

/** `run` is set once the log has been opened. */
type Driving = { run?: LiveRun; done: Promise<RunLog>; innerIds: Set<string> };

/** The runs that this process is working on. */
export class Driver implements InnerRuns {
  readonly slots: Slots;
  readonly unsavedOutcomes: UnsavedOutcomes;
  readonly #driving = new Map<string, Driving>();
  #draining = false;

  constructor(
    private readonly stores: GlobalStores,
    concurrency: number,
  ) {
    this.slots = new Slots(concurrency);
    this.unsavedOutcomes = new UnsavedOutcomes(stores.journal);
  }

  /** Whether the process is shutting down. */
  get draining(): boolean {
    return this.#draining;
  }

  has(id: string): boolean {
    return this.#driving.has(id);
  }

  /** The copy of the log that is being driven. It is ahead of the database. */
  logOf(id: string): RunLog | undefined {
    return this.#driving.get(id)?.run?.log;
  }

  /** Drives a run until it is idle or interrupted. If this rejects with a StorageError, the caller must try again. */
  take(id: string, open = () => this.#reopen(id)): Promise<RunLog> {
    const current = this.#driving.get(id);
    if (current) return current.done;
    const driving = { innerIds: new Set() } as Driving;
    this.#driving.set(id, driving);
    driving.done = this.#work(id, driving, open);
    return driving.done;
  }

  /** Aborts the model calls and reads of a run and of its inner runs. */
  interrupt(id: string, graceMs?: number): void {
    const driving = this.#driving.get(id);
    driving?.run?.interrupt(graceMs);
    for (const innerId of driving?.innerIds ?? []) this.interrupt(innerId, graceMs);
  }

  /**
   * Asks a run and its inner runs to stop, whichever process drives them, and returns their logs, outermost first.
   * With `finishChanges`, a change in progress may take as long as its own timeout allows.
   */
  async requestStop(id: string, { finishChanges = false } = {}): Promise<RunLog[]> {
    let innerIds: string[] = [];
    const stop = (log: RunLog) => {
      if (log.state.ended) return;
      innerIds = openCalls(log.state).flatMap((call) => call.innerRun ?? []);
      if (!log.state.stopping) log.append({ type: "stop-requested" });
      if (log === this.logOf(id)) this.#driving.get(id)?.run?.interrupt(finishChanges ? undefined : STOP_GRACE_MS);
      else if (!hasChangeInProgress(log.state)) log.finishStopping();
    };
    const log = await this.stores.journal.amend(id, stop, this.logOf(id));
    // An inner run that does not exist yet will never be created, now that its parent is stopping.
    const innerLogs = innerIds.map((run) =>
      this.requestStop(run, { finishChanges }).catch((error) => (isNotFound(error) ? [] : Promise.reject(error))),
    );
    return [log, ...(await Promise.all(innerLogs)).flat()];
  }

  async cancel(id: string): Promise<unknown> {
    return Promise.all((await this.requestStop(id, { finishChanges: true })).map((log) => this.take(log.id)));
  }

  async join({ id, parent, tool, call, input, allowance }: InnerCall): Promise<RunState> {
    const { inner } = tool;
    if (!inner || "refusal" in inner) throw invalid(inner?.refusal ?? "This tool is not an agent.");
    const { timeZone, user, context, toldAt, faults, asksBeforeChanges } = parent.state.started;
    const inherited = { timeZone, user, context, toldAt, faults, asksBeforeChanges, allowance };
    const fields = { snapshot: inner.snapshot, input, ...inherited, conversation: id, parent: parent.id };
    const open = async () => {
      const log = await this.stores.journal.open(id).catch(async (error) => {
        // The parent's call must be stored first. If a crash lost it, the parent would start a second inner run.
        await parent.committed();
        if (!isNotFound(error) || parent.state.stopping) throw error;
        return newLog(this.stores, id, fields, parent.callerTokens);
      });
      forwardDecision(call, log);
      return log;
    };
    this.#driving.get(parent.id)?.innerIds.add(id);
    return (await this.take(id, open)).state;
  }

  /** Brings every run to a point from which another process can continue it. */
  async drain(): Promise<void> {
    this.#draining = true;
    const allDone = () => Promise.allSettled([...this.#driving.values()].map(({ done }) => done));
    await Promise.race([allDone(), sleep(LIMITS.drainMs, undefined, { ref: false })]);
    // This repeats, because a run whose log is still being opened cannot be interrupted yet.
    while (this.#driving.size > 0) {
      for (const { run } of this.#driving.values()) run?.interrupt(DRAIN_CHANGES_MS);
      await Promise.race([allDone(), sleep(100)]);
    }
  }

  async #reopen(id: string): Promise<RunLog> {
    await this.unsavedOutcomes.save(rootOf(id));
    return this.stores.journal.open(id);
  }

  async #work(id: string, driving: Driving, open: () => Promise<RunLog>): Promise<RunLog> {
    const { appends } = this.stores.journal;
    // Listening starts before the log is read, so that an append in between is not missed.
    let latestSeq = -1;
    const onAppend = ({ seq }: Appended) => {
      latestSeq = Math.max(latestSeq, seq);
      driving.run?.log.noteStoredEvent(latestSeq);
    };
    appends.on(id, onAppend);
    let slots: Slots | undefined;
    try {
      const log = await open();
      const run = new LiveRun(log);
      driving.run = run;
      log.onStale(() => this.#yieldToOtherWriter(run));
      log.noteStoredEvent(latestSeq);

      // An inner run uses its parent's slot. If it waited for one of its own, the two could deadlock.
      slots = log.state.started.parent || log.state.stopping || isDone(run) ? undefined : this.slots;
      await slots?.take(run.signal, { lowPriority: Boolean(log.state.started.job) });
      // A decision can be appended during the commit, and then there is more to do.
      do await this.#driveAndCommit(run, driving.innerIds);
      while (!(isDone(run) && log.isSaved));
      return log;
    } finally {
      appends.off(id, onAppend);
      this.#driving.delete(id);
      slots?.release();
    }
  }

  async #driveAndCommit(run: LiveRun, innerIds: Set<string>): Promise<void> {
    try {
      await drive(inProject(this.stores, run.log.state.started.projectId), this, run);
      await run.log.committed();
    } finally {
      this.unsavedOutcomes.keep(run.log.id, run.unsavedOutcomes.splice(0));
      if (innerIds.size > 0) await this.#releaseInnerRuns(innerIds);
    }
  }

  /** A change that is in progress may finish. If the other writer appended a Stop, it gets only the grace period. */
  #yieldToOtherWriter(run: LiveRun): void {
    run.interrupt();
    this.stores.journal.open(run.log.id).then(
      ({ state }) => state.stopping && run.interrupt(STOP_GRACE_MS),
      () => {},
    );
  }

  /** An inner run must not continue here without its parent, because the next process to take the parent takes it too. */
  async #releaseInnerRuns(ids: Set<string>): Promise<void> {
    for (const id of ids) this.interrupt(id);
    await Promise.allSettled([...ids].map((id) => this.#driving.get(id)?.done));
    ids.clear();
  }
}
