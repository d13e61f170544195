import type { NewEvent, RunEvent } from "../../core/run/events";
import { fold } from "../../core/run/fold";
import { next } from "../../core/run/next";
import type { RunState, Status } from "../../core/run/run-state";
import type { StorageError } from "../errors";
import type { Journal } from "./journal";

/** One copy of a run's log, open for appending. Its state runs ahead of the disk until `committed` resolves. */
export class RunLog {
  unsaved: RunEvent[] = [];
  /** What the run's row says; nothing before the row exists. */
  savedStatus?: Status;
  /** The agent's name now, where the run was read from its row. */
  agent?: string;
  /** Once set, this copy differs from the disk for good, and the run must be opened again. */
  failure?: StorageError;
  /** Called when a write finds that another writer came first. */
  onSuperseded?: () => void;
  flushed: Promise<void> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    readonly id: string,
    public state: RunState,
    readonly callerTokens: string | null,
  ) {}

  /** How many events it has read from the database, or sent to it. */
  get sent(): number {
    return this.state.seq - this.unsaved.length;
  }

  /** An event that is copied from another log keeps its time. */
  append(event: NewEvent | RunEvent): void {
    if (this.failure) throw this.failure;
    const timed = { ...event, at: "at" in event ? event.at : Date.now() };
    this.state = fold(this.state, timed);
    this.journal.enqueue(this, timed);
  }

  /** Ends a run that is stopping. That takes no model and no tool, so any process can do it. */
  windDown(): void {
    for (let step = next(this.state); step.do === "record"; step = next(this.state)) this.append(step.event);
  }

  async committed(): Promise<void> {
    if (this.unsaved.length > 0) this.journal.hurry();
    await this.flushed;
    if (this.failure) throw this.failure;
  }
}
