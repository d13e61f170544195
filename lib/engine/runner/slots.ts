/**
 * How many runs begin in one turn of the event loop. Were a burst let in whole, no model would be asked until every run
 * had begun, and they would all go on in step, each waiting for the rest at every stage.
 */
const PER_TURN = 4;

/** Bounds how many runs work at once. Others wait their turn, in order. */
export class Slots {
  #taken = 0;
  #begunThisTurn = 0;
  readonly #waiting = new Set<() => void>();

  constructor(private readonly size: number) {}

  get full(): boolean {
    return this.#taken + this.#waiting.size >= this.size;
  }

  /** Those that have to wait for another run to end. */
  get waiting(): number {
    return Math.max(0, this.#taken + this.#waiting.size - this.size);
  }

  /** A run that is interrupted goes ahead at once, since all it has left to do is wind down. */
  async take(interrupted: AbortSignal): Promise<void> {
    if (interrupted.aborted) return void this.#taken++;
    if (this.#waiting.size === 0 && this.#hasRoom()) return this.#begin();
    return new Promise((resolve) => {
      const admit = () => {
        if (this.#waiting.delete(admit)) this.#begin();
        resolve();
      };
      this.#waiting.add(admit);
      interrupted.addEventListener("abort", admit, { once: true });
    });
  }

  release(): void {
    this.#taken--;
    this.#admit();
  }

  #hasRoom(): boolean {
    return this.#taken < this.size && this.#begunThisTurn < PER_TURN;
  }

  #admit(): void {
    for (const admit of this.#waiting) {
      if (!this.#hasRoom()) return;
      admit();
    }
  }

  #begin(): void {
    this.#taken++;
    if (this.#begunThisTurn++ > 0) return;
    setImmediate(() => {
      this.#begunThisTurn = 0;
      this.#admit();
    });
  }
}
