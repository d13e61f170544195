/** Bounds how many runs work at once. Others wait their turn, in order. */
export class Slots {
  #taken = 0;
  readonly #waiting = new Set<() => void>();

  constructor(private readonly size: number) {}

  get full(): boolean {
    return this.#taken >= this.size;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  /** A run that is interrupted goes ahead at once, since all it has left to do is wind down. */
  async take(interrupted: AbortSignal): Promise<void> {
    if (!this.full || interrupted.aborted) return void this.#taken++;
    return new Promise((resolve) => {
      const admit = () => {
        if (this.#waiting.delete(admit)) this.#taken++;
        resolve();
      };
      this.#waiting.add(admit);
      interrupted.addEventListener("abort", admit, { once: true });
    });
  }

  release(): void {
    this.#taken--;
    if (!this.full) this.#waiting.values().next().value?.();
  }
}
