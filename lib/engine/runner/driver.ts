import { setTimeout as sleep } from "node:timers/promises";
import { invalid, isNotFound } from "../../core/errors";
import { openCalls, type RunState } from "../../core/run/run-state";
import { StaleLogError } from "../../store/errors";
import type { Appended } from "../../store/notifications";
import type { RunLog } from "../../store/runs/run-log";
import type { Stores } from "../../store/stores";
import { drive, isDone } from "./drive";
import { HeldOutcomes } from "./held-outcomes";
import { LiveRun } from "./live-run";
import { newLog } from "./new-log";
import { Slots } from "./slots";
import { handDownDecision, type InnerCall, type InnerRuns, rootOf } from "./steps/inner-run";

const STOP_GRACE_MS = 2000;
/** At shutdown, runs get the first of these to finish, and changes still under way then get the second. */
const DRAIN_MS = { runs: 5000, changes: 20_000 };

/** Whether a call is out whose end is worth waiting for: a change, or an agent that may be making one. */
const awaitsOutcome = (state: RunState): boolean =>
  openCalls(state).some(({ phase, effect, innerRun }) => phase === "started" && (effect !== "read" || innerRun));

type Driving = { run?: LiveRun; done: Promise<RunLog>; inner: Set<string> };

/** The runs that this process is working on. */
export class Driver implements InnerRuns {
  readonly slots: Slots;
  readonly held: HeldOutcomes;
  draining = false;
  readonly #driving = new Map<string, Driving>();

  constructor(
    private readonly stores: Stores,
    concurrency: number,
  ) {
    this.slots = new Slots(concurrency);
    this.held = new HeldOutcomes(stores.journal);
  }

  has(id: string): boolean {
    return this.#driving.has(id);
  }

  /** The copy that is being driven, which is ahead of the disk. */
  logOf(id: string): RunLog | undefined {
    return this.#driving.get(id)?.run?.log;
  }

  /** Drives a run until it is at rest or interrupted. After a StorageError, it is for the caller to take it again. */
  take(id: string, open = () => this.#reopen(id)): Promise<RunLog> {
    const present = this.#driving.get(id);
    if (present) return present.done;
    const driving = { inner: new Set() } as Driving;
    this.#driving.set(id, driving);
    driving.done = this.#work(id, driving, open);
    return driving.done;
  }

  /** Drops what can be done again, of a run and its inner runs. */
  interrupt(id: string, graceMs?: number): void {
    const driving = this.#driving.get(id);
    driving?.run?.interrupt(graceMs);
    for (const inner of driving?.inner ?? []) this.interrupt(inner, graceMs);
  }

  /**
   * Asks a run and its inner runs to stop, wherever they are driven, and returns their logs, outermost first. A patient
   * stop lets changes take as long as their own timeouts allow.
   */
  async requestStop(id: string, { patient = false } = {}): Promise<RunLog[]> {
    let inner: string[] = [];
    const stop = (log: RunLog) => {
      if (log.state.ended) return;
      inner = openCalls(log.state).flatMap((call) => call.innerRun ?? []);
      if (!log.state.stopping) log.append({ type: "stop-requested" });
      if (log === this.logOf(id)) this.#driving.get(id)?.run?.interrupt(patient ? undefined : STOP_GRACE_MS);
      else if (!awaitsOutcome(log.state)) log.windDown();
    };
    const log = await this.stores.journal.amend(id, stop, this.logOf(id));
    // An inner run may not have been created yet, and then never will be.
    const below = inner.map((run) =>
      this.requestStop(run, { patient }).catch((error) => (isNotFound(error) ? [] : Promise.reject(error))),
    );
    return [log, ...(await Promise.all(below)).flat()];
  }

  async cancel(id: string): Promise<unknown> {
    return Promise.all((await this.requestStop(id, { patient: true })).map((log) => this.take(log.id)));
  }

  async join({ id, parent, tool, call, input, allowance }: InnerCall): Promise<RunState> {
    const { inner } = tool;
    if (!inner || "refusal" in inner) throw invalid(inner?.refusal ?? "This tool is not an agent.");
    const { timeZone, context, toldAt, faults, asksBeforeChanges } = parent.state.started;
    const inherited = { timeZone, context, toldAt, faults, asksBeforeChanges, allowance };
    const beginning = { snapshot: inner.snapshot, input, ...inherited, conversation: id, parent: parent.id };
    const open = async () => {
      const log = await this.stores.journal.open(id).catch(async (error) => {
        // Were the call that starts it lost, the parent would start a second inner run beside this one.
        await parent.committed();
        if (!isNotFound(error) || parent.state.stopping) throw error;
        return newLog(this.stores, id, beginning, parent.callerTokens);
      });
      handDownDecision(call, log);
      return log;
    };
    this.#driving.get(parent.id)?.inner.add(id);
    return (await this.take(id, open)).state;
  }

  /** Brings every run to a point from which another process can go on. */
  async drain(): Promise<void> {
    this.draining = true;
    const settled = () => Promise.allSettled([...this.#driving.values()].map(({ done }) => done));
    await Promise.race([settled(), sleep(DRAIN_MS.runs, undefined, { ref: false })]);
    while (this.#driving.size > 0) {
      for (const { run } of this.#driving.values()) run?.interrupt(DRAIN_MS.changes);
      // One that is still being opened has missed that.
      await Promise.race([settled(), sleep(100)]);
    }
  }

  async #reopen(id: string): Promise<RunLog> {
    await this.held.handIn(rootOf(id));
    return this.stores.journal.open(id);
  }

  async #work(id: string, driving: Driving, open: () => Promise<RunLog>): Promise<RunLog> {
    const { appends: growth } = this.stores.journal;
    let latest = -1;
    const heed = ({ seq }: Pick<Appended, "seq">) => {
      latest = Math.max(latest, seq);
      if (driving.run && latest >= driving.run.log.sent) this.#giveWay(driving.run);
    };
    growth.on(id, heed);
    let slots: Slots | undefined;
    try {
      const run = new LiveRun(await open());
      const { log } = run;
      driving.run = run;
      // News of events in the place of its own unwritten ones looks like news of those, so only the write can tell.
      log.onSuperseded = () => this.#giveWay(run);
      heed({ seq: latest });
      // An inner run works in its parent's slot. Waiting for one of its own could deadlock.
      slots = log.state.started.parent || log.state.stopping || isDone(run) ? undefined : this.slots;
      await slots?.take(run.signal);
      // A decision can arrive during the commit.
      do {
        try {
          await drive(this.stores, this, run);
          await log.committed();
        } finally {
          this.held.hold(id, run.unrecorded.splice(0));
          if (driving.inner.size > 0) await this.#letGoOf(driving.inner);
        }
      } while (log.failure || !isDone(run) || log.unsaved.length > 0);
      return log;
    } finally {
      growth.off(id, heed);
      this.#driving.delete(id);
      slots?.release();
    }
  }

  /** Someone else has appended to the run. A change that is under way may finish, or if that was a Stop, have its grace. */
  #giveWay(run: LiveRun): void {
    run.log.failure ??= new StaleLogError();
    run.interrupt();
    this.stores.journal.open(run.log.id).then(
      ({ state }) => state.stopping && run.interrupt(STOP_GRACE_MS),
      () => {},
    );
  }

  /** An inner run that outlived its call must not go on here, since whoever takes the parent next joins it. */
  async #letGoOf(inner: Set<string>): Promise<void> {
    for (const id of inner) this.interrupt(id);
    await Promise.allSettled([...inner].map((id) => this.#driving.get(id)?.done));
    inner.clear();
  }
}
