/** Short enough that a keystroke never waits long for its turn. */
const SLICE_MS = 2;

/** Long work, done a step at a time between an editor's requests. */
export class Background {
  readonly #tasks: Iterator<unknown>[] = [];
  #isScheduled = false;

  constructor(private readonly onError: (error: unknown) => void) {}

  add(task: Iterator<unknown>): void {
    this.#tasks.push(task);
    this.#schedule();
  }

  /** Does all that is left at once, for a request whose answer needs every file. */
  finish(): void {
    while (this.#step());
  }

  #schedule(): void {
    if (this.#isScheduled || this.#tasks.length === 0) return;
    this.#isScheduled = true;
    setImmediate(() => {
      const until = performance.now() + SLICE_MS;
      while (this.#step() && performance.now() < until);
      this.#isScheduled = false;
      this.#schedule();
    });
  }

  #step(): boolean {
    try {
      if (this.#tasks[0]?.next().done) this.#tasks.shift();
    } catch (error) {
      this.#tasks.shift();
      this.onError(error);
    }
    return this.#tasks.length > 0;
  }
}
