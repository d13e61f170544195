/**
 * How many runs start in one turn of the event loop. If a whole burst started together, no model would be called until
 * every run had started, and the runs would then wait for one another at every step.
 */
const PER_TURN = 4;

/** Limits how many runs work at once. The others wait in order, and low-priority runs wait behind all the rest. */
export class Slots {
  #taken = 0;
  #startedThisTurn = 0;
  readonly #queues = { normal: new Set<() => void>(), low: new Set<() => void>() };

  constructor(private readonly size: number) {}

  get full(): boolean {
    return this.#taken + this.#queued >= this.size;
  }

  /** How many runs have to wait for another run to end. */
  get waiting(): number {
    return Math.max(0, this.#taken + this.#queued - this.size);
  }

  /** An interrupted run gets a slot at once, because all that it has left to do is stop. */
  async take(interrupted: AbortSignal, { lowPriority = false } = {}): Promise<void> {
    if (interrupted.aborted) return void this.#taken++;
    if (this.#queued === 0 && this.#hasRoom()) return this.#start();
    const queue = lowPriority ? this.#queues.low : this.#queues.normal;
    return new Promise((resolve) => {
      const admit = () => {
        if (queue.delete(admit)) this.#start();
        resolve();
      };
      queue.add(admit);
      interrupted.addEventListener("abort", admit, { once: true });
    });
  }

  release(): void {
    this.#taken--;
    this.#admitWaiting();
  }

  get #queued(): number {
    return this.#queues.normal.size + this.#queues.low.size;
  }

  #hasRoom(): boolean {
    return this.#taken < this.size && this.#startedThisTurn < PER_TURN;
  }

  #admitWaiting(): void {
    for (const queue of [this.#queues.normal, this.#queues.low]) {
      for (const admit of queue) {
        if (!this.#hasRoom()) return;
        admit();
      }
    }
  }

  #start(): void {
    this.#taken++;
    if (this.#startedThisTurn++ > 0) return;
    setImmediate(() => {
      this.#startedThisTurn = 0;
      this.#admitWaiting();
    });
  }
}
