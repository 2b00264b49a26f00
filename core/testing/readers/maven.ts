import type { Draft } from '../output/draft';
import { readJavaError } from '../output/stacks';
import type { Reader } from '../output/tally';

const LEVEL = /^\[(?:INFO|WARNING|ERROR)\] ?/;
const HEADING = /^(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
const TOTALS = /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;
const COMPILER = /^(\S.*?\.(?:java|kt)):\[(\d+),\d+\] (.*)$/;

/** Surefire and Failsafe, with the compiler's errors. */
export const maven: Reader = {
  runner: 'maven',
  cue: /\[(?:INFO|WARNING|ERROR)\]|Running |Tests run: | T E S T S/,
  start(tally) {
    let draft: Draft | undefined;
    let testClass = '';
    /** The closing message repeats the compiler's errors. */
    let closing = false;

    function open(name: string): Draft {
      tally.begin();
      // Surefire has written a test as `method(Class)`, as `method`, and as `Class.method`.
      const [, method, owner] = /^([^(]+)\(([\w$]+(?:\.[\w$]+)+)\)$/.exec(name) ?? [];
      if (method) return tally.fail(`${owner}.${method}`);
      if (name === testClass) return tally.fail(name, 'load');
      return tally.fail(name.startsWith(testClass) ? name : `${testClass}.${name}`);
    }

    function readError(text: string): void {
      const [, file, number = '', message = ''] = (!closing && COMPILER.exec(text)) || [];
      if (file) {
        tally.recognised = tally.stopped = true;
        draft = tally.failAt(file, number, message);
      } else if (text.startsWith('Failed to execute goal')) closing = tally.drafts.length > 0;
      if (/^(?:\S+: )?The forked VM terminated/.test(text) && tally.drafts.at(-1)?.kind !== 'crash') {
        tally.fail(testClass || '(test process)', 'crash').say('The forked VM terminated.');
      }
    }

    return (line) => {
      const level = LEVEL.exec(line)?.[0] ?? '';
      const text = line.slice(level.length);
      if (level || text === 'Results :' || text.startsWith('Running ')) draft = undefined;
      testClass = /^Running ([\w.$]+)$/.exec(text)?.[1] ?? testClass;
      if (text.startsWith('Tests run: ')) {
        testClass = / in ([\w.$]+)$/.exec(text)?.[1] ?? testClass;
        const [run, failures = 0, errors = 0, skipped = 0] = TOTALS.exec(text)?.slice(1).map(Number) ?? [];
        if (run !== undefined) tally.totalOf(run, failures + errors, skipped);
        return;
      }
      const heading = text.endsWith('!') ? HEADING.exec(text)?.[1] : undefined;
      if (heading) draft = open(heading);
      else if (draft && line === '' && draft.kind === 'test' && draft.hasStack) draft = undefined;
      else if (draft) readJavaError(draft, line);
      else if (text === ' T E S T S') tally.begin();
      else if (level.startsWith('[ERROR]')) readError(text);
      else if (level && /^(?:No tests to run|Tests are skipped)\.$/.test(text)) tally.total({});
      else if (level && text.endsWith('. SKIPPED')) tally.stopped = true;
    };
  },
};
