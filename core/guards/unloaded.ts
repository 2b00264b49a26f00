import { posix } from 'node:path';
import type { Change } from '../change/change';
import { isCode } from '../change/role';
import { escaped } from '../testing/names';
import { isTestFile } from '../testing/paths';
import type { TestRun } from '../testing/types';
import { listText } from '../text';

/** What a test would import a file as. */
function moduleOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return (/^(?:index|__init__|mod)$/.test(name) && posix.basename(dir)) || name;
}

const importsIn = (text: string) =>
  text
    .match(
      /^\s*(?:from \S+ import \([^)]*|(?:import|from|use|#include)\b.*)|\b(?:from|require\w*|import)\W*?['"][^'"\n]*/gm,
    )
    ?.join('\n');
const classOf = (test: string) => /[A-Z]\w*$/.exec(test)?.[0] ?? '';

/** Why a change is untested: tests that have long failed to load name a file that it edits, or share its Go package. */
export async function unloadedDoubt(
  { files, after }: Change,
  { failures, unloaded = [] }: Pick<TestRun, 'failures' | 'unloaded'>,
): Promise<string | undefined> {
  const edited = files.filter(({ path, role }) => role === 'source' && isCode(path)).map(({ path }) => path);
  if (edited.length === 0) return undefined;
  const modules = new Set(edited.map((path) => escaped(moduleOf(path))));
  const named = new RegExp(`(?<![a-z\\d])(?:${[...modules].join('|')})(?![a-z\\d])`);
  const packages = new Set(edited.filter((path) => path.endsWith('.go')).map((path) => posix.dirname(path)));
  const names = new Set(unloaded);
  const hiding = new Set<string>();
  for (const { test, locations } of failures.filter((failure) => names.has(failure.test))) {
    const file = [test, ...locations.map((place) => place.file)].find(isTestFile);
    const isOfChange = test.endsWith('.go')
      ? packages.has(posix.dirname(test))
      : named.test(file ? `${posix.basename(file)}\n${importsIn(await after.read(file))}` : classOf(test));
    if (isOfChange) hiding.add(test);
  }
  return hiding.size > 0
    ? `An old failure keeps tests of the changed code from loading: ${listText([...hiding])}.`
    : undefined;
}
