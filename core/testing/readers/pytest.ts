import type { Draft } from '../output/draft';
import { type Reader, type Tally, countOf } from '../output/tally';
import { report, sayExplained, sayRaised } from './pytest-report';

const SECTION = /^=+ (.+) =+$/;
const TOTALS = /^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?,? )+|no tests ran )in \d[\d.]*(?:s| seconds)\b/;
const HEADING = /^_+ (?!_ )(.+) _+$/;
const STAGE = /^ERROR (collecting|at setup of|at teardown of) (.+)$/;
const VERDICT_FIRST =
  /^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(PASSED|SKIPPED|XFAIL|XPASS) (\S+::[^\s[]+(?:\[.*?\](?= |$))?)/;
const VERDICT_LAST = /^(\S+::.+?) (?:<- \S+ )?(PASSED|SKIPPED|XFAIL|XPASS)\b/;
const SUMMARY =
  /^(?:SUB(?=FAIL))?(FAILED|ERROR)([[(].*?[\])](?= [^\s[]+::))? ([^\s[]+(?:\[.*?\])?)(?: - (.*))?$/;

export const pytest: Reader = {
  runner: 'pytest',
  cue: /=+ |!+ |\d+ [a-z]|no tests ran|ImportError while|\[gw|PASSED|SKIPPED|XFAIL|XPASS|\S+::/,
  start: (tally) => new Session(tally).read,
};

class Session {
  private section = '';
  private body?: (line: string) => void;
  private captured = false;
  /** Sessions that tests started themselves, whose reports are part of the captured output. */
  private nested = 0;
  private sawHeader = false;
  private teardownErrors = 0;
  /** Where this session's part of each list starts. */
  private from = { drafts: 0, passed: 0 };
  /** Failures by their heading, until the short summary gives their full ids. */
  private readonly unnamed = new Map<string, Draft[]>();
  /** With `--tb=line` there are no headings: failures come in the order of the summary. */
  private oneLiners: Draft[] = [];

  constructor(private readonly tally: Tally) {}

  readonly read = (line: string): void => {
    // Most lines of a report are source, which is none of the session's business.
    if (this.body && !this.captured && /^(?:[ >E] {3}|$)/.test(line)) return this.body(line);
    const totals = TOTALS.exec(line)?.[1];
    const section = SECTION.exec(line)?.[1];
    if (section === 'test session starts' && this.captured) this.nested++;
    if (this.nested > 0) {
      if (totals) this.nested--;
    } else if (totals) this.finish(totals);
    else if (section) this.enter(section);
    else if (/^!+ (?:Interrupted|stopping after|xdist|KeyboardInt|_pytest)/.test(line)) this.stop();
    else if (/^(?:FAILURES|ERRORS|PASSES|XFAILURES)$/.test(this.section)) this.readReports(line);
    else if (this.section === 'short test summary info') this.readSummary(line);
    else this.readProgress(line);
  };

  private enter(section: string): void {
    if (!/^(?:test session starts|FAILURES|ERRORS|short test summary info)$/.test(section)) {
      // A test may print such a line too.
      if (this.captured && !/^X?[A-Z]+ES$|summary|slowest|coverage/.test(section)) return;
    } else this.tally.begin();
    this.sawHeader ||= section === 'test session starts';
    this.section = section;
    this.body = undefined;
    this.captured = false;
  }

  private stop(): void {
    this.tally.stopped = true;
    this.body = undefined;
  }

  private finish(totals: string): void {
    if (!/passed|failed|error|skipped|deselected|no tests|warning/.test(totals)) return;
    const drafts = this.tally.drafts.slice(this.from.drafts);
    this.adoptStrays(drafts);
    const passed = countOf(totals, 'passed|xpassed') - this.dropFalsePasses(drafts);
    const failed = countOf(totals, 'failed|errors?');
    const skipped = countOf(totals, 'skipped|xfailed|deselected');
    this.tally.total({ passed: Math.max(passed, 0), failed, skipped });
    this.tally.foundNoTests = passed + failed === 0;
    if (!this.sawHeader) this.tally.runner = 'pytest -q';
    Object.assign(this, { section: '', body: undefined, captured: false, teardownErrors: 0, oneLiners: [] });
    this.from = { drafts: this.tally.drafts.length, passed: this.tally.passed.length };
    this.unnamed.clear();
  }

  /** A heading that the summary does not list, such as one that a test printed, belongs to the failure before it. */
  private adoptStrays(drafts: Draft[]): void {
    const strays = new Set([...this.unnamed.values()].flat());
    let owner = drafts.find(({ test }) => test.includes('::'));
    for (const draft of drafts) {
      if (!strays.has(draft)) owner = draft;
      else if (owner && draft.kind === 'test') draft.test = owner.test;
    }
  }

  /** pytest counts a test as passed even when its tear-down or a subtest failed. Gives how many it did so. */
  private dropFalsePasses(drafts: Draft[]): number {
    const named = new Set(this.tally.passed.splice(this.from.passed));
    const dropped = drafts.filter(({ test }) => named.delete(test)).length;
    for (const test of named) this.tally.passed.push(test);
    return Math.max(dropped, this.teardownErrors);
  }

  private readProgress(line: string): void {
    if (this.body) return this.body(line);
    const conftest = /^ImportError while loading conftest '(.+)'/.exec(line)?.[1];
    if (conftest) {
      this.tally.begin();
      this.body = report(this.tally.fail(conftest, 'load'));
    }
    if (this.section && /^\d+ workers? \[/.test(line)) this.tally.runner = 'pytest-xdist';
    if (line.includes('::')) this.readVerdict(line);
  }

  private readVerdict(line: string): boolean {
    const first = VERDICT_FIRST.exec(line);
    const [test, verdict] = first ? [first[2], first[1]] : (VERDICT_LAST.exec(line)?.slice(1) ?? []);
    if (test) this.tally.note(verdict?.includes('PASS') ? 'passed' : 'skipped', test);
    return test !== undefined;
  }

  private readReports(line: string): void {
    const heading = HEADING.exec(line)?.[1];
    if (heading) {
      this.captured = false;
      this.body = /^(?:FAILURES|ERRORS)$/.test(this.section) ? report(this.open(heading)) : () => {};
    } else if (/^-+ (?:Captured|generated xml|coverage:) /.test(line)) this.captured = true;
    else if (!this.body) this.readOneLiner(line);
    else if (!this.captured) this.body(line);
  }

  private open(heading: string): Draft {
    const [, stage, name = heading] = STAGE.exec(heading) ?? [];
    if (stage === 'at teardown of') this.teardownErrors++;
    const draft = this.tally.fail(name, stage === 'collecting' ? 'load' : 'test');
    // A subtest's heading adds its parameters to the name of its test.
    const [, parent = draft.test, subtest] = /^([\w.]+(?:\[.*?\])?) ([[(].*)$/.exec(draft.test) ?? [];
    if (subtest) draft.subtest(subtest);
    draft.heard = true;
    const key = `${stage ? 'ERROR' : 'FAILED'} ${parent}`;
    if (this.tally.overflowed) return draft;
    if (!this.unnamed.has(key)) this.unnamed.set(key, []);
    this.unnamed.get(key)?.push(draft);
    return draft;
  }

  private readOneLiner(line: string): void {
    const [, file = '', number = '', message] = /^(\S[^:]*\.py):(\d+): (.+)$/.exec(line) ?? [];
    if (!message) return;
    const draft = this.tally.fail(file);
    sayRaised(draft, message);
    draft.frame(file, number);
    if (!this.tally.overflowed) this.oneLiners.push(draft);
  }

  private readSummary(line: string): void {
    const [, verdict, subtest, id = '', message = ''] = SUMMARY.exec(line) ?? [];
    if (!verdict) {
      if (this.readVerdict(line) || /^[A-Z]{4,}\b/.test(line)) this.body = undefined;
      return this.body?.(line);
    }
    const heading = id.replace(/^.*?::/, '').replace(/^[^[]*/, (path) => path.replaceAll('::', '.'));
    // xdist heads the report of a worker that crashed with the file alone.
    const known =
      [heading, `[doctest] ${heading}`, id.replace(/::.*/, '')]
        .map((name) => this.unnamed.get(`${verdict} ${name}`))
        .find((drafts) => drafts?.length)
        ?.shift() ?? (verdict === 'FAILED' ? this.oneLiners.shift() : undefined);
    const draft = known ?? this.tally.fail(id, id.includes('::') ? 'test' : 'load');
    draft.test = id;
    this.body = undefined;
    if (!draft.isSilent) return;
    if (subtest) draft.subtest(subtest);
    sayRaised(draft, message);
    this.body = (more) => sayExplained(draft, more);
  }
}
