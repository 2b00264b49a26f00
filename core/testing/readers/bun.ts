import { Draft, exceptionIn } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Reader } from '../output/tally';

const RESULT = /^(?:\((pass|fail|skip|todo)\)|([✓✗»])) (.+?)(?: \[[\d.]+m?s\])?$/;
const TOTALS = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' } as const;

/** `bun test`. A failure's report comes before the line that names its test. */
export const bun: Reader = {
  runner: 'bun',
  cue: /bun test v\d/,
  start(tally) {
    let file = '';
    let draft: Draft | undefined;
    let outsideTests = false;

    function readResult([, word, mark, title]: string[]): void {
      const name = `${file} > ${title}`;
      if (word === 'fail' || mark === '✗') tally.add(Object.assign(draft ?? new Draft(''), { test: name }));
      else tally.note(word === 'pass' || mark === '✓' ? 'passed' : 'skipped', name);
      [draft, outsideTests] = [undefined, false];
    }

    return (line) => {
      if (line.startsWith('bun test v')) return tally.begin();
      const [, count, word] = /^ *(\d+) (pass|fail|skip|todo)$/.exec(line) ?? [];
      if (count) return tally.total({ [TOTALS[word as keyof typeof TOTALS]]: Number(count) });
      // The failures are listed once more at the end.
      if (/^\d+ tests? (?:failed|skipped|todo):$/.test(line)) file = '';
      const heading = /^(?:::group::)?(\S+\.[cm]?[jt]sx?):$/.exec(line)?.[1];
      if (heading) return void ([file, draft, outsideTests] = [heading, undefined, false]);
      if (!tally.running || !file) return;
      const result = RESULT.exec(line);
      if (result) return readResult(result);
      if (line.startsWith('# Unhandled error')) outsideTests = true;
      else if (line.startsWith('-----') || line.startsWith('::')) draft = outsideTests ? undefined : draft;
      else if (!draft && (line.startsWith('error: ') || exceptionIn(line)))
        draft = outsideTests ? tally.fail(file, 'load') : new Draft('');
      if (draft && !line.startsWith('::')) readJsError(draft, line.replace(/^error: /, ''));
    };
  },
};
