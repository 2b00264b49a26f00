import { pythonTraceback } from '../output/stacks';
import type { Reader } from '../output/tally';

const HEADING = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^)]*)\)(.*)$/;
const VERBOSE = /^(\w+) \(([\w.]+)\)(?: \.\.\. (.*))?$/;
const [DOUBLE_RULE, RULE] = ['='.repeat(70), '-'.repeat(70)];

/** Python 3.11 and later repeat the method's name inside the brackets. */
const idOf = (method: string, owner: string) => (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`);

export const unittest: Reader = {
  runner: 'unittest',
  cue: /={70}|-{70}|\w+ \([\w.]+\)/,
  start(tally) {
    let previous = '';
    let body: ((line: string) => void) | undefined;
    let rulesLeft = 0;
    let current: string | undefined;
    let ran: number | undefined;
    /** A test counts once, however many of its subtests fail. */
    let failing = { count: 0, last: '' };

    function open([, method = '', owner = '', subtest = '']: string[]): void {
      const unloaded = /_FailedTest|ModuleImportFailure/.test(owner);
      const isFixture = /^(?:setUp|tearDown)(?:Class|Module)$/.test(method);
      const draft = tally.fail(unloaded ? method : isFixture ? owner : idOf(method, owner));
      if (unloaded || isFixture) draft.kind = 'load';
      if (!isFixture && draft.test !== failing.last) failing = { count: failing.count + 1, last: draft.test };
      if (subtest) draft.subtest(subtest);
      tally.begin();
      body = pythonTraceback(draft);
      rulesLeft = 1;
    }

    function finish(line: string, total: number): void {
      const count = (name: string) => Number(new RegExp(`${name}=(\\d+)`).exec(line)?.[1] ?? 0);
      tally.totalOf(total, failing.count, count('skipped') + count('expected failures'));
      tally.foundNoTests = total === 0;
      failing = { count: 0, last: '' };
      ran = undefined;
    }

    function readVerbose(line: string): void {
      const [, method, owner = ''] = VERBOSE.exec(line) ?? [];
      if (method) current = idOf(method, owner);
      const verdict =
        current && /(?:^| \.\.\. )(ok$|skipped |expected failure$|FAIL$|ERROR$)/.exec(line)?.[1];
      if (!current || !verdict) return;
      if (/^[a-z]/.test(verdict)) tally.note(verdict === 'ok' ? 'passed' : 'skipped', current);
      current = undefined;
    }

    return (line) => {
      const heading = previous === DOUBLE_RULE ? HEADING.exec(line) : null;
      const total = previous === RULE ? /^Ran (\d+) tests? in /.exec(line) : null;
      previous = line;
      if (heading) open(heading);
      else if (total) [ran, body] = [Number(total[1]), undefined];
      else if (ran !== undefined && /^(?:OK|FAILED|NO TESTS RAN)\b/.test(line)) finish(line, ran);
      else if (line === RULE) rulesLeft--;
      else if (line === DOUBLE_RULE || line === 'Stdout:' || line === 'Stderr:') body = undefined;
      else if (!body) readVerbose(line);
      else if (rulesLeft <= 0) body(line);
    };
  },
};
