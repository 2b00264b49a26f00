import type { Counts, Failure } from '../types';
import { Digest } from './digest';
import { Draft, testName } from './draft';

/** Past these, failures still reach the fingerprint but are not listed, and nor are further names. */
const FAILURE_CHARACTERS = 16_000_000;
const NAME_CHARACTERS = 16_000_000;
const NAME_OVERHEAD = 40;

/** Knows one runner's output. Several may be reading at once, since one command may start several runners. */
export interface Reader {
  runner: string;
  /** Matches the start of the first line that this reader needs. Earlier lines are not passed to it, for speed. */
  cue?: RegExp;
  start(tally: Tally): (line: string) => void;
}

/** What one reader has found so far. */
export class Tally {
  readonly drafts: Draft[] = [];
  readonly passed: string[] = [];
  readonly skipped: string[] = [];
  counts: Counts | null = null;
  /** Set on a line that only this runner prints. Without it, whatever was found is dropped. */
  recognised = false;
  /** The runner said that there is nothing to run. */
  foundNoTests = false;
  /** The runner stopped before its last test. */
  stopped = false;
  /** The runner has started and not yet given its totals. */
  running = false;
  private readonly unlisted = new Digest();
  private latest?: Draft;
  private failureWeight = 0;
  private nameWeight = 0;

  /** The runners that were at work when this one started. */
  private around: Tally[] = [];

  /** `all` are the tallies of every reader of the same output. */
  constructor(
    public runner: string,
    private readonly all: Tally[] = [],
  ) {}

  /** What a test printed in another runner's style: it began inside a run that has ended, and came to nothing. */
  get isStray(): boolean {
    return this.running && this.drafts.length === 0 && this.around.some(({ running }) => !running);
  }

  begin(): void {
    if (!this.running) this.around = this.all.filter(({ running }) => running);
    this.recognised = this.running = true;
  }

  /** Adds a set of the runner's totals to those before it. */
  total({ passed = 0, failed = 0, skipped = 0 }: Partial<Counts>): void {
    this.counts = sumOf([this.counts, { passed, failed, skipped }]);
    this.recognised = true;
    this.running = false;
  }

  /** The same, for a runner that counts all tests and not those that passed. */
  totalOf(all: number, failed: number, skipped: number): void {
    this.total({ passed: Math.max(all - failed - skipped, 0), failed, skipped });
  }

  noTests(): void {
    this.foundNoTests = true;
    this.total({});
  }

  fail(test: string, kind: Failure['kind'] = 'test'): Draft {
    return this.add(new Draft(test, kind));
  }

  /** An error that a compiler or a checker reports at one line. */
  failAt(file: string, line: string | number, message: string): Draft {
    const draft = this.fail(file, 'load');
    draft.quote(message);
    draft.frame(file, line);
    return draft;
  }

  add(draft: Draft): Draft {
    this.settle();
    this.latest = draft;
    if (this.failureWeight < FAILURE_CHARACTERS) this.drafts.push(draft);
    return draft;
  }

  /** Takes back a failure that the runner has since seen pass, or will report again. */
  withdraw(at: number): void {
    this.settle();
    if (at >= 0) this.drafts.splice(at, 1);
  }

  note(verdict: 'passed' | 'skipped', test: string): void {
    this.nameWeight += test.length + NAME_OVERHEAD;
    if (this.nameWeight < NAME_CHARACTERS) this[verdict].push(testName(test));
  }

  /** Whether the line just read was part of a failure that will be reported. */
  tookLine(): boolean {
    if (!this.latest?.heard) return false;
    this.latest.heard = false;
    return this.recognised;
  }

  /** Whether there were more failures than `drafts` holds. */
  get overflowed(): boolean {
    return this.failureWeight >= FAILURE_CHARACTERS;
  }

  /** The digest of all failures, in any order. `more` adds to what identifies a listed one. */
  digest(more: (draft: Draft) => string): string {
    this.settle();
    const listed = this.unlisted.copy();
    for (const draft of this.drafts) listed.include(draft.identity() + more(draft));
    return listed.toString();
  }

  private settle(): void {
    if (!this.latest) return;
    if (this.latest !== this.drafts.at(-1)) this.unlisted.include(this.latest.identity());
    this.failureWeight += this.latest.weight;
    this.latest = undefined;
  }
}

export function sumOf(all: (Counts | null)[]): Counts | null {
  const known = all.filter((counts) => counts !== null);
  if (known.length === 0) return null;
  const sum = (key: keyof Counts) => known.reduce((total, counts) => total + counts[key], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/** The totals in a line such as "2 failed, 7 passed". `skipped` has the runner's words for tests that did not run. */
export function countsIn(line: string, skipped: string): Counts {
  return {
    passed: countOf(line, 'passed'),
    failed: countOf(line, 'failed'),
    skipped: countOf(line, skipped),
  };
}

/** The sum of the numbers before any of these words, as in "2 failed, 7 passed". */
export function countOf(line: string, words: string): number {
  const found = line.matchAll(new RegExp(`(?<!\\d)(\\d{1,9}) (?:${words})\\b`, 'gi'));
  return [...found].reduce((total, [, count]) => total + Number(count), 0);
}
