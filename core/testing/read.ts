import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Draft } from './output/draft';
import { Lines } from './output/lines';
import { Tally, sumOf } from './output/tally';
import { Generic } from './readers/generic';
import { JunitXml, looksLikeJunitXml } from './readers/junit-xml';
import { READERS } from './readers/known';
import type { Failure, TestReading } from './types';

/** What is known about a run apart from its output. */
export interface Circumstances {
  /** Whether the command failed. A saved output does not say. */
  failed?: boolean;
  /** The command was ended before it was done, for this reason. */
  interrupted?: string;
  /** More that identifies a failure, from the files that it points to. */
  identify?: (failure: Failure) => string;
}

export type Reading = TestReading & { foundNoTests: boolean };

/** Enough of the start to tell XML from text. */
const SNIFFED = 1024;

/** Reads test output of any length as a stream, in linear time and bounded memory. */
export class OutputReader {
  private readonly generic = new Generic();
  private readonly tallies: Tally[] = [];
  private readonly report = new Tally('junit-xml');
  private readonly lines: Lines;
  private start: string | undefined = '';
  private xml?: JunitXml;

  /** `roots` are the spellings of the project's root, which is left out of every path. */
  constructor(private readonly roots: string[]) {
    const readers = READERS.map((reader) => {
      const tally = new Tally(reader.runner);
      this.tallies.push(tally);
      return reader.start(tally);
    });
    this.lines = new Lines(roots, (line) => {
      if (!this.xml) for (const read of readers) read(line);
      this.generic.read(line);
    });
  }

  push(chunk: string): void {
    if (this.start === undefined) {
      this.xml?.push(chunk);
      this.lines.push(chunk);
    } else if ((this.start += chunk).length >= SNIFFED) this.sniff(this.start);
  }

  /** Reads a JUnit XML file, which then counts in place of the tests named in the output. */
  async addReport(path: string): Promise<void> {
    const xml = new JunitXml(this.report, this.roots);
    for await (const chunk of createReadStream(path, 'utf8')) xml.push(chunk as string);
    xml.end();
  }

  /** The failures so far, for a caller that wants to look at their files before `finish`. */
  failures(): Failure[] {
    this.end();
    return this.known().flatMap(({ drafts }) => drafts.map((draft) => draft.toFailure()));
  }

  finish({ failed, interrupted, identify }: Circumstances = {}): Reading {
    this.end();
    const known = this.known();
    const tallies = known.length > 0 ? known : [this.generic.tally];
    const drafts = tallies.flatMap((tally) => tally.drafts);
    const counts = sumOf(tallies.map((tally) => tally.counts));
    const foundNoTests =
      tallies.some((tally) => tally.foundNoTests) && counts?.passed === 0 && drafts.length === 0;
    const unfinished = known.some((tally) => tally.running);
    const looksFailed =
      failed ?? (unfinished || (known.length === 0 && !counts && !this.generic.trouble.isSilent));
    const isUnexplained = looksFailed && drafts.length === 0 && !foundNoTests;
    const failures = drafts.map((draft) => draft.toFailure());
    if (isUnexplained || interrupted) failures.push(this.unnamedFailure(interrupted));
    else if (known.length === 0)
      for (const failure of failures) failure.locations = this.generic.trouble.locations;

    const mayHaveStopped = known.length === 0 && failures.length > 0 && !counts && !this.generic.wentOn;
    const cutShort =
      unfinished ||
      mayHaveStopped ||
      tallies.some((tally) => tally.stopped || tally.overflowed) ||
      failures.some(({ kind }) => kind === 'crash');
    const runner = tallies.map((tally) => tally.runner).join('+');
    const more = (draft: Draft) => identify?.(draft.toFailure()) ?? '';
    const parts = known.map((tally) => tally.digest(more));
    // Where no reader accounts for the failure, all of the output stands for it.
    const needsAll =
      known.length === 0 || isUnexplained || drafts.some((d) => d.unexplained || d.kind === 'crash');
    // How much a run that hangs has printed by its time-out is chance.
    if (interrupted) parts.push(interrupted);
    else if (needsAll) parts.push(this.generic.everything.toString());
    else if (drafts.length === 0) parts.push(this.generic.alarms.toString(), JSON.stringify(counts));
    return {
      runner,
      fingerprint: fingerprintOf([runner, ...parts]),
      failures,
      passed: tallies.flatMap((tally) => tally.passed),
      skipped: tallies.flatMap((tally) => tally.skipped),
      counts,
      complete: !cutShort && failures.every(({ kind }) => kind === 'test'),
      cutShort,
      foundNoTests,
    };
  }

  private sniff(start: string): void {
    this.start = undefined;
    const text = start.replace(/^\ufeff/, '');
    if (looksLikeJunitXml(text.slice(0, SNIFFED))) this.xml = new JunitXml(this.report, this.roots);
    this.push(text);
  }

  private end(): void {
    if (this.start !== undefined) this.sniff(this.start);
    this.lines.end();
    this.xml?.end();
    this.xml = undefined;
  }

  private known(): Tally[] {
    const fromOutput = this.tallies.filter((tally) => tally.recognised);
    if (!this.report.recognised) return fromOutput;
    // A report does not say that the runner stopped early, and may know nothing of a build that failed.
    this.report.stopped = fromOutput.some((tally) => tally.stopped || tally.running);
    const missesFailures =
      this.report.drafts.length === 0 && fromOutput.some(({ drafts }) => drafts.length > 0);
    return missesFailures ? fromOutput : [this.report];
  }

  private unnamedFailure(interrupted?: string): Failure {
    const { trouble, lastLine } = this.generic;
    const failure = trouble.toFailure();
    return { ...failure, assertion: interrupted ?? (failure.assertion || lastLine.trim()) };
  }
}

export function fingerprintOf(parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

export function readOutput(output: string, root: string, circumstances?: Circumstances): Reading {
  const reader = new OutputReader([root]);
  reader.push(output);
  return reader.finish(circumstances);
}
