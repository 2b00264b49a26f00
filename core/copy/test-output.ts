// Whether the copy holds what a checkpoint's tests write, such as a coverage report or a build. A bound Guard may read
// that, and must not get it from other code, from an experiment or from a few selected tests.
export class TestOutput {
  private hasTested = false;
  private wholeAt?: string;

  /** `isWritten`: commands are known to write some, or it cannot be seen whether they do. */
  constructor(public isWritten: boolean) {}

  noteTests(checkpoint: string, isWhole: boolean): void {
    this.hasTested = true;
    this.wholeAt = isWhole ? checkpoint : undefined;
  }

  noteLoss(): void {
    this.wholeAt = undefined;
  }

  isLackingFor(checkpoint: string): boolean {
    return this.wholeAt !== checkpoint && (this.isWritten || !this.hasTested);
  }
}
