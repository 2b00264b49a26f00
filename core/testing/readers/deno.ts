import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import { type Reader, countOf } from '../output/tally';

const RESULT = /^( *)(\S.*?) \.\.\.(?: (ok|ignored|FAILED)\b.*)?$/;
const HEADING = /^(.+) => (?:\.\/)?(\S+?):\d+:\d+$/;
const TOTALS = /^(?:ok|FAILED) \| \d+ passed/;

/** `deno test`. A test with steps counts as its steps. */
export const deno: Reader = {
  runner: 'deno',
  cue: /running \d+ tests? from |Uncaught error from /,
  start(tally) {
    let file = '';
    let inErrors = false;
    let draft: Draft | undefined;
    const titles: string[] = [];
    /** The tests that were named since the last totals. */
    const named = { passed: 0, failed: 0, skipped: 0 };

    function readErrors(line: string): void {
      const [, title, path] = HEADING.exec(line) ?? [];
      const unloaded = /^(?:\.\/)?(\S+) \(uncaught error\)$/.exec(line)?.[1];
      if (title || unloaded) named.failed++;
      if (title) draft = tally.fail(`${path} > ${title.replaceAll(' ... ', ' > ')}`);
      else if (unloaded) draft = tally.fail(unloaded, 'load');
      else if (draft && !/^(?:This error was not|It most likely)/.test(line))
        readJsError(draft, line.replace(/^error: (?:\(in promise\) )?/, ''));
    }

    function finish(line: string): void {
      // A reporter of dots names no pass.
      tally.total({ ...named, passed: Math.max(named.passed, countOf(line, 'passed')) });
      named.passed = named.failed = named.skipped = 0;
    }

    return (line) => {
      const started = /^(?:running \d+ tests?|Uncaught error) from (?:\.\/)?(\S+)/.exec(line)?.[1];
      if (started) tally.begin();
      if (started) file = started;
      else if (TOTALS.test(line)) finish(line);
      else if (/^ (?:ERRORS|FAILURES)$/.test(line)) [inErrors, draft] = [line === ' ERRORS', undefined];
      else if (inErrors) readErrors(line);
      else if (tally.running) {
        const [, indent = '', title, verdict = 'FAILED'] = RESULT.exec(line) ?? [];
        if (!title) return;
        titles.splice(indent.length >> 1, Infinity, title);
        if (verdict === 'FAILED') return;
        const key = verdict === 'ok' ? 'passed' : 'skipped';
        named[key]++;
        tally.note(key, [file, ...titles].join(' > '));
      }
    };
  },
};
