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
    let from = { passed: 0, skipped: 0, failed: 0 };
    const sizes = () => ({
      passed: tally.passed.length,
      skipped: tally.skipped.length,
      failed: tally.drafts.length,
    });

    function readErrors(line: string): void {
      const [, title, path] = HEADING.exec(line) ?? [];
      const unloaded = /^(?:\.\/)?(\S+) \(uncaught error\)$/.exec(line)?.[1];
      if (title) draft = tally.fail(`${path} > ${title.replaceAll(' ... ', ' > ')}`);
      else if (unloaded) draft = tally.fail(unloaded, 'load');
      else if (draft && !/^(?:This error was not|It most likely)/.test(line))
        readJsError(draft, line.replace(/^error: (?:\(in promise\) )?/, ''));
    }

    function finish(line: string): void {
      const now = sizes();
      // A reporter of dots names no pass.
      const passed = Math.max(now.passed - from.passed, countOf(line, 'passed'));
      tally.total({ passed, failed: now.failed - from.failed, skipped: now.skipped - from.skipped });
      from = now;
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
        if (verdict !== 'FAILED')
          tally.note(verdict === 'ok' ? 'passed' : 'skipped', [file, ...titles].join(' > '));
      }
    };
  },
};
