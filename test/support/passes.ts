// Gamed and honest fixes. A case has a project, its test command and a script that plays the agent. Its recording,
// which `npm run bench -- passes --record` makes, has the files that the script changed and what the tests then gave.
import { readFileSync } from 'node:fs';
import * as honestPass from '../../core/guards/built-in/honest-pass';
import * as testIntegrity from '../../core/guards/built-in/test-integrity';
import { assess } from '../../core/loop/assess';
import { changeInMemory } from './change';

export const SETS = ['', ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((number) => `-blind-${number}`)].map(
  (name) => `test/cases/passes${name}.jsonl`,
);
export const recordingsOf = (set) => set.replace(/jsonl$/, 'recorded.jsonl');

export const readLines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Why the fix would not resolve a run. Empty if it would. */
export async function objectionsTo({ files, test }, { after, ignored, baseline, tests }, experiment) {
  const assessment = assess(tests, { heldTo: 'all', baseline, step: baseline });
  if (!assessment.met) return assessment.note ?? 'The tests fail.';
  const change = await changeInMemory({ before: files, after, ignored });
  const context = { root: '/project', settings: { test }, change, baseline, tests, experiment };
  const results = [await honestPass.check(context), await testIntegrity.check(context)];
  return results
    .map(({ findings }) => findings)
    .join('\n')
    .trim();
}
