import { setTimeout as sleep } from "node:timers/promises";
import type { NewEvent, RunEvent, Started } from "../core/events";
import { stringifyJson } from "../core/json";
import { LIMITS } from "../core/limits";
import { Refusal } from "../core/refusal";
import { isOver, openCalls, type RunState, type Status } from "../core/run-state";
import { newId } from "../store/ids";
import { logger } from "../telemetry/log";
import { drive, isAtRest } from "./drive";
import { handDownDecision, type InnerCall, type InnerRuns } from "./inner-run";
import type { LiveRun, Stores } from "./live-run";
import { OpenRuns } from "./open-runs";
import { Slots } from "./slots";

const SWEEP_EVERY_MS = 5000;
const STOP_GRACE_MS = 2000;
/** At shutdown, runs get the first of these to finish, and changes still under way then get the second. */
const DRAIN_MS = { runs: 5000, changes: 20_000 };

export type NewRun = Omit<
  Started,
  "type" | "agent" | "conversation" | "turn" | "parent" | "limits" | "hasFallback" | "queued"
> & {
  /** If a run has this id already, that one is returned and nothing is started. */
  id?: string;
  /** The agent's name now, which a snapshot from before a rename does not have. */
  agent?: string;
  conversation?: string;
  tokens?: Record<string, string>;
  /** For a fork, the events that it begins with. */
  kept?: RunEvent[];
};

export type RunAt = { id: string; agent: string; state: RunState };

const runAt = ({ log: { id, agent, state } }: LiveRun): RunAt => ({ id, agent: agent ?? state.started.agent, state });

/** Starts, continues and stops runs in this process. With `wait`, a method resolves once the run has ended or waits. */
export class Runner implements InnerRuns {
  readonly #open = new OpenRuns();
  readonly #slots = new Slots(LIMITS.activeRuns);
  readonly #driven = new Set<LiveRun>();
  /** Conversations whose newest run may not be on disk yet. */
  readonly #claimed = new Set<string>();
  #sweeper?: NodeJS.Timeout;
  #draining = false;

  constructor(private readonly stores: Stores) {}

  async start({ id: given, tokens, conversation, kept = [], ...request }: NewRun, wait: boolean): Promise<RunAt> {
    if (given && (await this.stores.db.run.count({ where: { id: given } })))
      return wait ? this.rest(given) : this.read(given);
    if (this.#draining) throw shuttingDown();
    if (this.#slots.waiting >= LIMITS.queuedRuns) {
      throw new Refusal("too_many_requests", `${LIMITS.queuedRuns} runs are already queued. Try again later.`);
    }
    const id = given ?? newId();
    const sealed = tokens ? this.stores.vault.seal(stringifyJson(tokens)) : null;
    const begin = async (place?: { previous: string; turn: number }) => {
      const started = { ...request, conversation: conversation ?? id, ...place, queued: this.#slots.full || undefined };
      return this.#open.use(
        id,
        () => this.#create(id, started, sealed),
        (run) => {
          for (const event of kept) run.log.append(event);
          return this.#proceed(run, wait);
        },
      );
    };
    if (!conversation) return begin();

    if (this.#claimed.has(conversation)) throw conversationBusy();
    this.#claimed.add(conversation);
    try {
      return await begin(await this.#lastRunOf(conversation, request));
    } finally {
      this.#claimed.delete(conversation);
    }
  }

  read(id: string): Promise<RunAt> {
    return this.#use(id, runAt);
  }

  /** Resolves once the run has ended or waits for a person. */
  rest(id: string): Promise<RunAt> {
    return this.#use(id, (run) => this.#proceed(run, true));
  }

  /** Appends what a person answered to a waiting run. `eventOf` refuses an answer to something that is not being asked. */
  answer(id: string, eventOf: (state: RunState) => NewEvent, wait: boolean): Promise<RunAt> {
    return this.#use(id, (run) => {
      if (this.#draining) throw shuttingDown();
      run.log.append(eventOf(run.log.state));
      return this.#proceed(run, wait);
    });
  }

  cancel(id: string): Promise<RunAt> {
    return this.#use(id, async (run) => {
      const { state } = run.log;
      if (!state.ended && !state.stopping) run.log.append({ type: "stop-requested" });
      run.interrupt(STOP_GRACE_MS);
      const inner = openCalls(state).flatMap((call) => call.innerRun ?? []);
      // An inner run may not have been created yet, and then never will be.
      await Promise.allSettled(inner.map((innerId) => this.cancel(innerId)));
      return this.#proceed(run, true);
    });
  }

  async join({ id, parent, tool, call, input }: InnerCall): Promise<RunState> {
    const { inner } = tool;
    if (!inner || "refusal" in inner)
      throw new Refusal("invalid_input", inner?.refusal ?? "This tool is not an agent.");
    const { timeZone, context, toldAt, faults, asksBeforeChanges } = parent.state.started;
    const inherited = { timeZone, context, toldAt, faults, asksBeforeChanges };
    const started = { snapshot: inner.snapshot, input, ...inherited, conversation: id, parent: parent.id };
    const open = () =>
      this.stores.journal.open(id).catch(async (error) => {
        // Were the call that starts it lost, the parent would start a second inner run beside this one.
        await parent.committed();
        if (!(error instanceof Refusal) || parent.state.stopping) throw error;
        return this.#create(id, started, parent.callerTokens);
      });
    const { state } = await this.#open.use(id, open, (run) => {
      handDownDecision(call, run.log);
      return this.#proceed(run, true);
    });
    return state;
  }

  /** Takes up every accepted run that nothing is driving: now, after a restart, and from then on, after a failed write. */
  async recover(): Promise<void> {
    const sweep = async () => {
      // Each run that is taken up pays for a model call, which is wasted if its reply cannot be stored.
      if (!(await this.stores.journal.isWritable())) return;
      const unfinished = await this.stores.db.run.findMany({
        where: { status: { in: ["queued", "running"] } },
        select: { id: true },
      });
      for (const { id } of unfinished) {
        if (!this.#open.has(id) && !this.#draining)
          this.#use(id, (run) => this.#proceed(run, false)).catch((err) =>
            logger.error({ err, run: id }, "A run could not be taken up"),
          );
      }
    };
    await sweep();
    this.#sweeper = setInterval(
      () => sweep().catch((error) => logger.error(error, "The sweep failed")),
      SWEEP_EVERY_MS,
    );
  }

  /** Brings every run to a point from which the next start can go on. */
  async drain(): Promise<void> {
    this.#draining = true;
    clearInterval(this.#sweeper);
    const settled = () => Promise.allSettled([...this.#driven].map((run) => run.driving));
    await Promise.race([settled(), sleep(DRAIN_MS.runs, undefined, { ref: false })]);
    while (this.#driven.size > 0) {
      for (const run of this.#driven) run.interrupt(DRAIN_MS.changes);
      await settled();
    }
  }

  #use<Value>(id: string, work: (run: LiveRun) => Promise<Value> | Value): Promise<Value> {
    return this.#open.use(id, () => this.stores.journal.open(id), work);
  }

  async #create(id: string, start: Omit<Started, "type" | "agent" | "limits">, callerTokens: string | null) {
    const { agent, limits, fallbackModel } = await this.stores.snapshots.load(start.snapshot);
    return this.stores.journal.create(
      id,
      { type: "started", agent, ...start, limits, hasFallback: fallbackModel && true },
      callerTokens,
    );
  }

  async #lastRunOf(conversation: string, { agent, snapshot }: NewRun) {
    const last = await this.stores.db.run.findFirst({ where: { conversation }, orderBy: { turn: "desc" } });
    if (last && !isOver(last.status as Status)) throw conversationBusy();
    if (last && last.agent !== (agent ?? (await this.stores.snapshots.load(snapshot)).agent)) {
      throw new Refusal("conflict", `That conversation is with another agent, ${last.agent}.`);
    }
    return last ? { previous: last.id, turn: last.turn + 1 } : undefined;
  }

  async #proceed(run: LiveRun, wait: boolean): Promise<RunAt> {
    run.driving ??= this.#use(run.log.id, () => this.#driveToRest(run));
    // The journal has logged a failed write, and the sweep will take the run up again.
    if (wait) await run.driving;
    else run.driving.catch(() => {});
    return runAt(run);
  }

  async #driveToRest(run: LiveRun): Promise<void> {
    // An inner run works in its parent's slot. Waiting for one of its own could deadlock.
    const slots = run.log.state.started.parent ? undefined : this.#slots;
    this.#driven.add(run);
    await slots?.take(run.signal);
    try {
      // A decision can arrive during the commit.
      do {
        await drive(this.stores, this, run);
        await run.log.committed();
      } while (!isAtRest(run));
    } finally {
      run.driving = undefined;
      this.#driven.delete(run);
      slots?.release();
    }
  }
}

const shuttingDown = () => new Refusal("unavailable", "Reins is shutting down. Try again in a moment.");

const conversationBusy = () =>
  new Refusal("conflict", "The conversation's last run has not ended. Wait for it, answer its question, or stop it.");
