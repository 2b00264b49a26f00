import { createReadStream } from 'node:fs';
import { type Circumstances, type CombinedReading, combineTallies } from './combine';
import { Lines } from './output/lines';
import { prefixReader } from './output/prefixes';
import { Tally } from './output/tally';
import { Checker } from './readers/checker';
import { CTest } from './readers/ctest';
import { Generic } from './readers/generic';
import { JunitXml, looksLikeJunitXml } from './readers/junit-xml';
import { KnownRunners } from './readers/known';
import type { Failure } from './types';

/** Enough of the start to tell XML from text. */
const SNIFFED = 1024;

/** Reads test output of any length as a stream, in linear time and bounded memory. */
export class OutputReader {
  private readonly generic = new Generic();
  private readonly ctest = new CTest();
  private readonly checker = new Checker();
  /** By task, where a monorepo's tool runs several at once. */
  private readonly runners = new Map<string, KnownRunners>();
  private recognised?: Tally[];
  private readonly report = new Tally('junit-xml');
  private readonly lines: Lines;
  private start: string | undefined = '';
  private xml?: JunitXml;

  /** `roots` are the spellings of the project's root, which is left out of every path. */
  constructor(private readonly roots: string[]) {
    const unprefixed = prefixReader();
    this.lines = new Lines(roots, (line) => {
      const { task, text } = unprefixed(line);
      if (!this.runners.has(task)) this.runners.set(task, new KnownRunners());
      if (!this.xml && (this.ctest.read(text) || this.runners.get(task)?.read(text))) return;
      this.generic.read(text);
      this.checker.read(text);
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
    return [...this.known(), ...this.checker.tallies()].flatMap(({ drafts }) =>
      drafts.map((draft) => draft.toFailure()),
    );
  }

  finish(circumstances: Circumstances = {}): CombinedReading {
    this.end();
    return combineTallies(this.known(), this.generic, this.checker.tallies(), circumstances);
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
    this.ctest.end();
    this.xml?.end();
    this.xml = undefined;
  }

  private known(): Tally[] {
    this.recognised ??= [...this.runners].flatMap(([task, runners]) => ofTask(task, runners.recognised()));
    const fromOutput = this.recognised.concat(this.ctest.tally.recognised ? this.ctest.tally : []);
    if (!this.report.recognised) return fromOutput;
    // A report does not say that the runner stopped early, and may know nothing of a build that failed.
    this.report.stopped = fromOutput.some((tally) => tally.stopped || tally.running);
    const missesFailures =
      this.report.drafts.length === 0 && fromOutput.some(({ drafts }) => drafts.length > 0);
    return missesFailures ? fromOutput : [this.report];
  }
}

/** Two packages may have tests of the same name. */
function ofTask(task: string, tallies: Tally[]): Tally[] {
  for (const draft of task ? tallies.flatMap(({ drafts }) => drafts) : [])
    draft.test = `${task} > ${draft.test}`;
  return tallies;
}

export function readOutput(output: string, root: string, circumstances?: Circumstances): CombinedReading {
  const reader = new OutputReader([root]);
  reader.push(output);
  return reader.finish(circumstances);
}
