import { Draft, testName } from '../output/draft';
import type { Reader, Tally } from '../output/tally';

const RESULT = /^ *--- (PASS|FAIL|SKIP): (.+) \([\d.]+s\)$/;
const TURN = /^=== (?:RUN|CONT|NAME|PAUSE) +(.*)$/;
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const LOG = /^ +(\S+\.go):(\d+):(?: (.*))?$/;
const COMPILER = /^(?:vet: )?(\S+\.go):(\d+):\d+: (.*)$/;
const MOST_RUNNING = 10_000;

/** `go test`, with or without `-v`. A test is named with its package, as in a stack trace. */
export const go: Reader = {
  runner: 'go',
  cue: / *--- |=== |(?:ok|FAIL|\?) *\t|panic: |fatal error: |(?:vet: )?\S+\.go:|# \S+$/,
  start: (tally) => new GoRun(tally).read,
};

class GoRun {
  /** With `-v`, a test's messages come before its verdict. */
  private readonly running = new Map<string, Draft>();
  private draft?: Draft;
  /** Where this package's part of each list starts: its name comes only at its end. */
  private from = { drafts: 0, passed: 0, skipped: 0 };
  private counts = { passed: 0, failed: 0, skipped: 0 };
  private panic?: { draft: Draft; stacks: number; call: string };
  /** Without `-v` a package that passes gives no numbers, so there can be no totals. */
  private uncounted = false;
  private verbose = false;
  /** What the go command itself says of a package, under the heading `# name`. */
  private complaint = '';
  private previous = '';

  constructor(private readonly tally: Tally) {}

  readonly read = (line: string): void => {
    if (/^# \S+$/.test(this.previous) && !this.tally.running) this.complaint = line;
    this.previous = line;
    const ending = PACKAGE.exec(line);
    if (ending) return this.endPackage(ending);
    if (this.panic) return this.readPanic(line, this.panic);
    const turn = TURN.exec(line);
    if (turn) return this.takeTurn(turn[1] ?? '');
    const result = RESULT.exec(line);
    if (result) return this.readResult(result[1] ?? '', result[2] ?? '');
    if (/^(?:panic|fatal error): /.test(line)) return this.startPanic(line);
    const [, file, number = '', message = ''] = (!this.tally.running && COMPILER.exec(line)) || [];
    if (file) this.draft = this.tally.failAt(file.replace(/^\.[\\/]/, ''), number, message);
    else if (this.draft) readMessage(this.draft, line);
  };

  private takeTurn(test: string): void {
    this.tally.begin();
    this.verbose = true;
    this.draft = this.running.get(test) ?? new Draft(test);
    if (this.running.size < MOST_RUNNING) this.running.set(this.draft.test, this.draft);
  }

  private readResult(verdict: string, test: string): void {
    const draft = this.running.get(test) ?? new Draft(test);
    this.running.delete(test);
    this.tally.begin();
    this.draft = verdict === 'FAIL' ? this.tally.add(draft) : undefined;
    const key = verdict === 'FAIL' ? 'failed' : verdict === 'PASS' ? 'passed' : 'skipped';
    this.counts[key]++;
    if (key !== 'failed') this.tally.note(key, test);
  }

  private startPanic(line: string): void {
    const failed = this.draft && this.draft === this.tally.drafts.at(-1) && this.draft.kind === 'test';
    const draft = failed && this.draft ? this.draft : this.tally.fail('(panic)', 'load');
    draft.exception = 'panic';
    draft.nextMessage();
    draft.say(line.replace(/ \[recovered.*\]$/, ''));
    this.tally.stopped = true;
    this.panic = { draft, stacks: 0, call: '' };
  }

  /** Only the first goroutine's stack is read: the others are wherever they happened to be. */
  private readPanic(line: string, panic: NonNullable<GoRun['panic']>): void {
    if (line.startsWith('goroutine ')) panic.stacks++;
    if (panic.stacks === 0 && !line.startsWith('[signal ')) panic.draft.say(line.replace(/ \(\d\w*s\)$/, ''));
    if (panic.stacks !== 1) return;
    const [, file, number = ''] = /^\t(.+\.go):(\d+)/.exec(line) ?? [];
    if (file) panic.draft.frame(file, number, panic.call);
    else panic.call = line.replace(/\([^()]*\)$| in goroutine \d+$/, '');
  }

  private endPackage([, verdict, name = '', rest = '']: string[]): void {
    const { tally, from } = this;
    const failures = tally.drafts.slice(from.drafts).filter((draft) => !draft.test.endsWith('.go'));
    for (const draft of failures) draft.test = `${name}.${draft.test}`;
    for (const key of ['passed', 'skipped'] as const) {
      for (let at = from[key]; at < tally[key].length; at++)
        tally[key][at] = testName(`${name}.${tally[key][at]}`);
    }
    if (verdict === 'FAIL' && (failures.length === 0 || this.running.size > 0) && !this.panic) {
      const explained = /\[\w+ failed\]/.test(rest) && tally.drafts.some(({ kind }) => kind === 'load');
      tally
        .fail(name, explained ? 'load' : 'crash')
        .say(
          explained
            ? rest
            : (/\[setup failed/.test(rest) && this.complaint) || 'The package failed outside any test.',
        );
    }
    this.uncounted ||= !this.verbose && !/\[no test|\[\w+ failed\]/.test(rest);
    tally.total(this.counts);
    if (this.uncounted) tally.counts = null;
    this.from = { drafts: tally.drafts.length, passed: tally.passed.length, skipped: tally.skipped.length };
    this.counts = { passed: 0, failed: 0, skipped: 0 };
    this.draft = this.panic = undefined;
    this.verbose = false;
    this.running.clear();
  }
}

/** A test's own messages are indented. What it prints by other means is not, and is left out. */
function readMessage(draft: Draft, line: string): void {
  const [, file, number = '', message = ''] = LOG.exec(line) ?? [];
  if (file) {
    draft.frame(file, number);
    draft.say(message);
  } else if (/^\s/.test(line)) {
    // testify's trace is a list of places.
    const place = /^\s+(?:Error Trace:\s+)?(\S+\.go):(\d+)$/.exec(line);
    if (place) draft.frame(place[1] ?? '', place[2] ?? 0);
    else draft.say(line);
  } else if (draft.test.startsWith('Example') && !/^(?:FAIL|exit status)/.test(line)) draft.quote(line);
}
