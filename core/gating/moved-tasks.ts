// Under pnpm, Turborepo and Nx, a test's name starts with its package's folder or name, and so changes with those.
import type { Change } from '../change/change';
import { displacedBy, plainName } from '../dependencies/own-name';
import { parentOf } from '../git/names';
import type { SortedTests } from '../track/judged';

const withinTask = (test: string) => / > (.+)/s.exec(test)?.[1];

/** A failure that went along with its package is old, and not one fixed and one added. */
export async function withMovedTasks<Sorted extends SortedTests>(
  sorted: Sorted,
  change: Change,
): Promise<Sorted> {
  const { added, old, fixed } = sorted;
  if (added.length === 0 || fixed.length === 0) return sorted;
  const labels = (await displacedBy(change)).flatMap(({ manifest, name }) => [
    plainName(parentOf(manifest)),
    name,
  ]);
  const gone = fixed.filter((test) => {
    const task = plainName(test.split(/[ :]/, 1)[0] ?? '');
    return withinTask(test) && labels.some((label) => `/${label}`.endsWith(`/${task}`));
  });
  const titles = new Set(gone.map(withinTask));
  const moved = added.filter(({ test }) => titles.has(withinTask(test)));
  const failing = new Set(moved.map(({ test }) => withinTask(test)));
  return {
    ...sorted,
    added: added.filter((failure) => !moved.includes(failure)),
    old: [...old, ...moved],
    fixed: fixed.filter((test) => !gone.includes(test) || !failing.has(withinTask(test))),
  };
}
