import { type Draft, EXCEPTION } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Reader } from '../output/tally';
import { NodeCrashes, isScript } from './node-crash';

const RESULT = /^\s*([✔✖﹣⚠]) (.+?)(?: \([\d.]+ms\)( # .*)?)?$/;
const TOTALS: Record<string, 'passed' | 'failed' | 'skipped'> = {
  pass: 'passed',
  fail: 'failed',
  cancelled: 'failed',
  skipped: 'skipped',
  todo: 'skipped',
};

/** node:test's `spec` reporter. Failures are read from the list at the end, which every version prints. */
export const nodeSpec: Reader = {
  runner: 'node:test',
  cue: new RegExp(`\\s*[✔✖﹣⚠ℹ]|${EXCEPTION.source}`),
  start(tally) {
    const crashes = new NodeCrashes();
    let inList = false;
    let file = '';
    let draft: Draft | undefined;

    function readList(line: string): void {
      if (!/^\S/.test(line)) return draft && readJsError(draft, line);
      const [, mark, name = '', directive] = RESULT.exec(line) ?? [];
      draft = undefined;
      if (line.startsWith('test at ')) file = line.slice(8).replace(/:\d+:\d+$/, '');
      else if (!mark) inList = false;
      else if (mark !== '✖' || directive) return;
      else if (isScript(name)) draft = crashes.claim(tally, name);
      else draft = tally.fail(file ? `${file} > ${name}` : name);
    }

    return (line) => {
      if (inList) return readList(line);
      if (line === '✖ failing tests:') return void (inList = true);
      const [, word = '', count] = /^ℹ (\w+) (\d+)$/.exec(line) ?? [];
      if (count && Object.hasOwn(TOTALS, word)) return tally.total({ [TOTALS[word] ?? '']: Number(count) });
      const [, mark, name = '', directive] = RESULT.exec(line) ?? [];
      if (!mark) crashes.read(line);
      else if (directive || mark === '﹣') tally.note('skipped', name);
      else if (mark === '✔') tally.note('passed', name);
    };
  },
};
