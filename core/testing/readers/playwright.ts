import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Reader } from '../output/tally';

const TEST = String.raw`((?:\[.+?\] › )?\S+?):\d+:\d+( › .+?)`;
const HEADING = new RegExp(String.raw`^ {2}\d+\) ${TEST}(?: ─+)?$`);
const LISTED = new RegExp(String.raw`^ {4}${TEST}(?: ─+)?$`);
const RESULT = new RegExp(String.raw`^ {2}(✓|ok|-) +\d+ ${TEST}(?: \(retry #\d+\))?(?: \([\d.]+m?s\))?$`);
const TOTAL = /^ {2}(\d+) (failed|flaky|passed|skipped|interrupted|did not run)(?: \(.+\))?$/;
/** What follows is a repeat, or names files that change with each run. */
const APPENDIX = /^ {4}(?:Retry #\d|attachment #\d|Error Context:|Call log:)/;

export const playwright: Reader = {
  runner: 'playwright',
  cue: /Running \d+ tests? using \d/,
  start(tally) {
    let draft: Draft | undefined;
    let listing = '';

    function readTotal([, count, word = '']: string[]): void {
      [draft, listing] = [undefined, word];
      const key = word === 'failed' ? 'failed' : /passed|flaky/.test(word) ? 'passed' : 'skipped';
      tally.total({ [key]: Number(count) });
      tally.stopped ||= /interrupted|did not run/.test(word);
    }

    return (line) => {
      if (/^Running \d+ tests? using /.test(line)) return tally.begin();
      const total = TOTAL.exec(line);
      if (total) return readTotal(total);
      const [, file, title] = HEADING.exec(line) ?? [];
      if (file) return void (draft = tally.fail(file + title));
      if (APPENDIX.test(line)) draft = undefined;
      if (draft) return readJsError(draft, line);
      const [, mark, path, name] = RESULT.exec(line) ?? [];
      if (path) tally.note(mark === '-' ? 'skipped' : 'passed', path + name);
      // A test that passed when it was tried again has a report too.
      const retried = listing === 'flaky' && LISTED.exec(line)?.slice(1).join('');
      if (retried) tally.withdraw(tally.drafts.findIndex(({ test }) => test === retried));
    };
  },
};
