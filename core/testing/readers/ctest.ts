import { digestOf } from '../../digest';
import { Draft } from '../output/draft';
import { Tally } from '../output/tally';
import { Generic, OF_PASSES } from './generic';

const RESULT = /^ *(?:(\d+)\/(\d+) +)?Test +#(\d+: (.+?)) \.{2,} *(?=\S)(.*?)(?: +[\d.]+ sec)?$/;
const ENDS_SECTION = /^(?: +Start +\d+: |The following tests passed:$|\d+% tests passed\b)/;
/** The totals of GoogleTest, cmocka, Check, Boost.Test and unittest, and any line that counts failures among tests. */
const TOTALS =
  /^\[ +PASSED +\] \d|\bFailures: +\d|\d failures? (?:is|are) detected|^Ran \d+ test|^(?=.*\b\d+ fail).*\b\d+ (?:passed|tests|checks)\b/i;
/** A message starts with this many lines, up to the first that sounds like a failure or else up to the end. */
const LEAD = 3;

/** CTest. Each of its tests is a program, whose output follows its result if it fails, also under `-j`. */
export class CTest {
  readonly tally = new Tally('ctest');
  private section?: { draft: Draft; status: string; output: Generic; lead: string[]; hasEnded?: boolean };
  /** By number and name. Under `--repeat`, only the last try counts. */
  private readonly results = new Map<string, Draft | ['passed' | 'skipped', string]>();
  private previous = '';
  private isVerbose = false;
  private testsLeft = 0;

  /** Says whether the line was CTest's. What a program prints is its own, in whichever runner's style. */
  read(line: string): boolean {
    const [, done, all, key = '', test, status = ''] = RESULT.exec(line) ?? [];
    this.isVerbose ||= /^\d+: Test command: /.test(line);
    if (test || ENDS_SECTION.test(line) || (this.isVerbose && /^(?:test \d+$|\d+:)/.test(line))) this.close();
    if (all) this.testsLeft = Number(all) - Number(done);
    if (test) this.readResult(key, test, status.replace(/\*{3}(?:Exception: ?|Failed +)?| Regex=.*/g, ''));
    else if (this.section) this.readPrinted(line);
    else if (this.tally.running && /^(?:\d+% tests passed|No tests were found)/.test(line)) this.end(true);
    this.previous = line;
    return !!test || !!this.section;
  }

  end(isAtTotals = false): void {
    this.close();
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const result of this.results.values()) {
      counts[result instanceof Draft ? 'failed' : result[0]]++;
      if (result instanceof Draft) this.tally.add(result);
      else this.tally.note(...result);
    }
    this.results.clear();
    this.tally.stopped ||= this.testsLeft > 0 && isAtTotals;
    if (isAtTotals) this.tally.total(counts);
  }

  private readResult(key: string, test: string, status: string): void {
    this.tally.begin();
    const verdict = status === 'Passed' ? 'passed' : /^Skipped|\(Disabled\)$/.test(status) && 'skipped';
    const draft = new Draft(test);
    this.results.set(key, verdict ? [verdict, test] : draft);
    if (verdict) return;
    if (status !== 'Failed') draft.say(status === 'Not Run' ? `Not Run: ${this.previous}` : status);
    this.section = { draft, status, output: new Generic(true), lead: [] };
  }

  private readPrinted(line: string): void {
    // A result that quotes a pattern ends on the next line.
    if (!this.section || /^(?:\] +[\d.]+ sec)?$/.test(line)) return;
    const { draft, output, lead } = this.section;
    output.read(line);
    this.section.hasEnded ||= TOTALS.test(line);
    if (!OF_PASSES.test(line) && lead.push(line.trim()) > LEAD) lead.shift();
    if (!output.trouble.isSilent || output.tally.drafts[0])
      for (const text of lead.splice(0)) draft.show(text);
  }

  private close(): void {
    if (!this.section) return;
    const { draft, status, output, lead, hasEnded = false } = this.section;
    for (const text of lead) draft.show(text);
    draft.distinguish(output.digest());
    draft.locations.push(...output.trouble.locations);
    draft.program = { printed: digestOf([status, hasEnded, output.printed.map(String).sort()]), hasEnded };
    this.section = undefined;
  }
}
