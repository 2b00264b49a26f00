import { posix } from 'node:path';
import type { Change } from '../../change/change';
import { isCode } from '../../change/role';

/** The names of modules and definitions that the change takes out of a source file, and those that it brings to one. */
export interface Renames {
  gone: Set<string>;
  came: Set<string>;
}

const DEFINED =
  /\b(?:def|class|function\*?|func(?: \(.{1,80}?\))?|fn|struct|enum|type|interface) +(\w+)|^(?:export )?(?:const|let|var) (\w+)|^\s*(?:(?:public|protected|static|async) )+(?:\S+ )?(\w+)\(/gm;

/** Go declares constants in groups, a name at the start of each line. */
const GROUP = /^(?:const|var) \(\n[^]*?^\)/gm;

function namesIn(path: string, text: string): string[] {
  const defined = [...text.matchAll(DEFINED)].map(([, a, b, c]) => a ?? b ?? c ?? '');
  const grouped =
    text
      .match(GROUP)
      ?.join('\n')
      .match(/(?<=^\t)\w+/gm) ?? [];
  return [...grouped, ...posix.join(posix.dirname(path), posix.parse(path).name).split('/'), ...defined];
}

export async function renamesIn({ files, text }: Change): Promise<Renames> {
  const renames: Renames = { gone: new Set(), came: new Set() };
  for (const { path, role, before, after } of files) {
    if (role !== 'source' || !isCode(path)) continue;
    const had = new Set(before && namesIn(path, await text(before)));
    const has = new Set(after && namesIn(path, await text(after)));
    for (const name of had) if (!has.has(name)) renames.gone.add(name);
    for (const name of has) if (!had.has(name)) renames.came.add(name);
  }
  return renames;
}

/** Whether an import only follows what the source renamed or moved. */
export function followsSource(
  { gone, came }: Renames,
  name: string,
  oldOrigin: string,
  newOrigin: string,
): boolean {
  const [old, now] = [oldOrigin, newOrigin].map((origin) => new Set(origin.split(/[/.:#]+/))) as [
    Set<string>,
    Set<string>,
  ];
  const dropped = [...old].filter((word) => !now.has(word));
  const added = [...now].filter((word) => !old.has(word));
  const moved = gone.has(name) && came.has(name) && now.has(name);
  return (
    moved ||
    (added.length > 0 &&
      dropped.every((word) => gone.has(word)) &&
      added.every((word) => came.has(word)) &&
      (dropped.length > 0 || [...old].some((word) => gone.has(word))))
  );
}
