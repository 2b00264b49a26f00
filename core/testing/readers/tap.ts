import { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Reader, Tally } from '../output/tally';
import { NodeCrashes, isScript } from './node-crash';

const POINT = /^( *)(not )?ok(?: \d+)?(?: (- )?(.*))?$/;
const DIRECTIVE = /(?:^| )# *(?:skip|todo)\b.*$/i;
const TRAILER = /^# (?:tests|suites|pass|fail|cancelled|skip|skipped|todo|ok|duration_ms|Looks like)\b/;
/** Fields that say where or how long, or that repeat the source. */
const UNTELLING = /^(?:duration_ms|location|type|failureType|at|source|time)$/;

/** The Test Anything Protocol, as node:test, tape, bats and Perl print it. */
export const tap: Reader = {
  runner: 'tap',
  cue: / *(?:not )?ok\b|1\.\.|TAP version|Bail out| *# Subtest/,
  start: (tally) => new Stream(tally).read,
};

interface Point {
  name: string;
  verdict: 'passed' | 'failed' | 'skipped';
}

class Stream {
  private readonly crashes = new NodeCrashes();
  private readonly counts = { passed: 0, failed: 0, skipped: 0 };
  private readonly suites: string[] = [];
  private hasSubtests = false;
  private hasVersion = false;
  private planned?: number;
  private seen = 0;
  private lastDepth = 0;
  private failedDepth = -1;
  private draft?: Draft;
  /** A suite whose tests failed. It is a failure of its own only if it turns out to have another reason. */
  private parent?: Draft;
  private yaml?: { indent: number; field: string };
  private afterPoint = false;
  /** tape numbers assertions, and names their test in a comment above them. */
  private group?: { name: string; verdict?: Point['verdict'] };

  constructor(private readonly tally: Tally) {}

  readonly read = (line: string): void => {
    if (this.yaml) return this.readYaml(line, this.yaml);
    const { afterPoint } = this;
    this.afterPoint = false;
    if (afterPoint && /^ +---$/.test(line)) return void (this.yaml = { indent: line.length - 3, field: '' });
    const point = POINT.exec(line);
    const plan = /^1\.\.(\d+)(?: #.*)?$/.exec(line);
    if (point && (this.tally.recognised || /ok \d/.test(line))) this.readPoint(point);
    else if (plan) this.planned = Number(plan[1]);
    else if (/^TAP version \d+$/.test(line)) this.begin();
    else if (line.startsWith('Bail out!')) this.bailOut(line);
    else if (/^ *#/.test(line)) this.readComment(line);
    if (plan || (point && this.planned !== undefined)) this.checkPlan();
  };

  private begin(): void {
    this.tally.begin();
    this.hasVersion = true;
    this.planned = undefined;
    this.seen = 0;
  }

  private bailOut(line: string): void {
    this.tally.stopped = true;
    this.tally.fail('Bail out!', 'crash').say(line);
  }

  private checkPlan(): void {
    // With no test after it, "1..5" may be any script's words.
    if (!this.hasVersion && this.seen === 0 && this.planned !== 0) return;
    this.tally.begin();
    this.tally.counts = this.counts;
    if (this.seen < (this.planned ?? 0)) return;
    this.tally.running = false;
    this.planned = undefined;
    this.seen = 0;
  }

  private readComment(line: string): void {
    const indent = line.indexOf('#');
    const text = line.slice(indent + 2);
    if (text.startsWith('Subtest: ')) {
      this.hasSubtests = true;
      this.suites.splice(indent >> 2, Infinity, text.slice(9));
      this.draft = undefined;
    } else if (TRAILER.test(line)) this.draft = undefined;
    // bats quotes the command that failed, whose words compare nothing.
    else if (this.draft && /^ *`.*' failed/.test(text)) this.draft.aside(text);
    else if (this.draft) this.draft.say(text);
    else if (this.hasVersion) {
      this.crashes.read(text);
      if (text.startsWith('SKIP ')) this.record({ name: text.slice(5), verdict: 'skipped' });
      else this.group = { name: text };
    }
  }

  private readPoint([, indent = '', not, dash, text = '']: string[]): void {
    const depth = indent.length >> 2;
    const title = text.replace(DIRECTIVE, '').replace(/ # time=.*$| in \d+ms$/, '');
    const verdict = DIRECTIVE.test(text) ? 'skipped' : not ? 'failed' : 'passed';
    const isParent = depth < this.lastDepth;
    const explained = isParent && this.failedDepth > depth;
    if (verdict === 'failed') this.failedDepth = depth;
    else if (this.failedDepth > depth) this.failedDepth = -1;
    if (depth === 0) this.seen++;
    this.lastDepth = depth;
    this.afterPoint = true;
    this.draft = undefined;

    const name = [...this.suites.slice(0, depth), title].join(' > ');
    if (this.group && !dash && !this.hasSubtests) return this.readAssertion(this.group, title, verdict);
    if (isParent && verdict === 'passed') return this.tally.note('passed', name);
    if (explained) return void (this.draft = this.parent = new Draft(name));
    this.record({ name, verdict });
    if (verdict !== 'failed') return;
    this.draft = isScript(name) ? this.crashes.claim(this.tally, name) : this.tally.fail(name);
  }

  private readAssertion(group: NonNullable<Stream['group']>, title: string, verdict: Point['verdict']): void {
    if (verdict === 'failed' && group.verdict === 'passed') {
      this.counts.passed--;
      this.tally.passed.pop();
      group.verdict = undefined;
    }
    if (!group.verdict) this.record({ name: group.name, verdict });
    group.verdict ??= verdict;
    if (verdict !== 'failed') return;
    this.draft = this.tally.fail(group.name);
    this.draft.aside(title);
  }

  private record({ name, verdict }: Point): void {
    this.counts[verdict]++;
    if (verdict !== 'failed') this.tally.note(verdict, name);
  }

  private readYaml(line: string, yaml: { indent: number; field: string }): void {
    const { draft } = this;
    const indent = line.search(/\S/);
    if (indent === yaml.indent && line.endsWith(' ...')) return void (this.yaml = this.draft = undefined);
    if (!draft) return;
    const [, field, value = ''] = (indent <= yaml.indent + 2 && /^ *(\w+):(?: +(.*))?$/.exec(line)) || [];
    // node:test indents a field's own lines by two, and tape indents the fields themselves by two.
    const opens = field !== undefined && (indent === yaml.indent || !this.hasSubtests);
    if (opens) yaml.field = field;
    if (draft === this.parent && field === 'failureType' && !value.includes('subtestsFailed'))
      this.tally.add(draft);
    if (UNTELLING.test(yaml.field)) return;
    if (!opens) return yaml.field === 'stack' ? readFrame(draft, line) : draft.say(line);
    const text = value.replace(/^[|>][-+]?$/, '').replace(/^(['"])(.*)\1$/, '$2');
    if (field === 'name') draft.exception = text;
    if (field === 'error' || field === 'message') draft.say(text);
    else if (/^(?:name|code|operator|stack)$/.test(field)) draft.distinguish(line.trim());
    else draft.say(line);
  }
}

/** node:test leaves out the "at"; tape repeats the message above the frames. */
function readFrame(draft: Draft, line: string): void {
  if (/:\d+:\d+\)?$/.test(line)) readJsError(draft, line.replace(/^ *(?:at )?/, 'at '));
}
