import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import { type Reader, countsIn } from '../output/tally';

const FILE = /^ ?(?:PASS|FAIL) +(?:\.\/)?(\S.*?\.\w+)(?: \(.*\))?$/;
const RESULT = /^ +(?:([✓√])|○ skipped|✎ todo) (.+?)(?: \([\d.]+ m?s\))?$/;
const NOT_A_TEST = /^(?:Console$|Validation |Deprecation )/;

export const jest: Reader = {
  runner: 'jest',
  cue: / ?(?:PASS|FAIL) |No tests found|Test Suites:|Tests: /,
  start(tally) {
    let file: string | undefined;
    let draft: Draft | undefined;
    /** With many files, Jest lists every failure a second time. */
    let repeating = false;

    function open(title: string, from: string): Draft | undefined {
      if (repeating || NOT_A_TEST.test(title)) return undefined;
      tally.begin();
      return title === 'Test suite failed to run'
        ? tally.fail(from, 'load')
        : tally.fail(`${from} › ${title}`);
    }

    function readMargin(line: string): void {
      draft = undefined;
      if (line === 'Summary of all failing tests') repeating = true;
      else if (line.startsWith('No tests found, exiting')) tally.noTests();
      else if (/^Test Suites: .* \d+ of \d+ total/.test(line) && !line.includes('skipped'))
        tally.stopped = true;
      else if (/^Tests: +.*\d total$/.test(line)) {
        tally.total(countsIn(line, 'skipped|todo'));
        [file, repeating] = [undefined, false];
      }
    }

    return (line) => {
      const heading = FILE.exec(line)?.[1];
      if (heading) return void ([file, draft] = [heading, undefined]);
      if (/^\S/.test(line)) return readMargin(line);
      if (!file) return;
      if (line.startsWith('  ● ')) draft = open(line.slice(4), file);
      else if (/^ {1,2}\S/.test(line)) draft = undefined;
      if (draft) return line.startsWith('    ') ? readJsError(draft, line) : undefined;
      const [, tick, title] = RESULT.exec(line) ?? [];
      if (title) tally.note(tick ? 'passed' : 'skipped', title);
    };
  },
};
