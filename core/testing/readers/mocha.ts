import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Reader } from '../output/tally';

const TOTAL = /^ {2}(\d+) (?:(passing) \(\d+\w+\)|(failing)|pending)$/;
const RESULT = /^ {2,}([✔✓√-]) (.+?)(?: \(\d+ms\))?$/;
const LONGEST_TITLE = 20;

export const mocha: Reader = {
  runner: 'mocha',
  cue: / {2}\d+ passing| {2,}[✔✓√-] |Error: No test files| Exception during run/,
  start(tally) {
    let failuresLeft = 0;
    /** A failure's title takes a line for each suite, and ends with a colon. */
    let title: string[] | undefined;
    let draft: Draft | undefined;

    function readTitle(parts: string[], part: string): void {
      parts.push(part);
      if (!part.endsWith(':') && parts.length < LONGEST_TITLE) return;
      const name = parts.join(' > ').replace(/:$/, '');
      // A failed hook, or an error outside any test, keeps tests from running.
      draft = tally.fail(
        name,
        /"(?:before|after) (?:all|each)" hook|^Uncaught error outside/.test(name) ? 'load' : 'test',
      );
      title = undefined;
    }

    function readTotal([, count, passing, failing]: string[]): void {
      if (!passing && !tally.recognised) return;
      tally.total({ [passing ? 'passed' : failing ? 'failed' : 'skipped']: Number(count) });
      failuresLeft = failing ? Number(count) : 0;
      draft = undefined;
    }

    return (line) => {
      const total = TOTAL.exec(line);
      if (total) return readTotal(total);
      const first = failuresLeft > 0 ? /^ {2}\d+\) (.*)$/.exec(line)?.[1] : undefined;
      if (first !== undefined) {
        failuresLeft--;
        return readTitle((title = []), first);
      }
      if (title) return readTitle(title, line.trim());
      // A message's later lines start at the margin, but after the last stack the margin is someone else's.
      if (draft && failuresLeft === 0 && /^\S/.test(line) && draft.hasStack) draft = undefined;
      if (draft) return readJsError(draft, line);
      if (line.startsWith('Error: No test files found')) return tally.noTests();
      if (line.startsWith(' Exception during run: ')) {
        tally.begin();
        draft = tally.fail('(loading the tests)', 'load');
        return draft.say(line.slice(23));
      }
      const [, mark, name] = RESULT.exec(line) ?? [];
      if (name) tally.note(mark === '-' ? 'skipped' : 'passed', name);
    };
  },
};
