// The tests see ignored files too, which a fresh clone of the change would lack.
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Change } from '../change/change';
import { isCode } from '../change/role';
import { ifReachable, startOf } from '../disk';
import { isToolFolder } from '../git/installed';
import { listIgnored } from '../git/listings';
import { existsIn, isWithin } from '../git/names';
import { modulesIn } from '../symbols/modules';
import { listText } from '../text';
import { BUILD_FOLDER } from './builds';

/** `from "./a"`, `require("./a")` and `import("./a")`; `import a.b`; `from a import b`. */
const IMPORT =
  /\b(?:from|require|import)[ (]*['"]([^'"]+)['"]|^[ \t]*import ([\w.]+)|^[ \t]*from ([\w.]+) import (\w*)/gm;
/** Folders that are ignored on purpose, since each clone fills its own. */
const OF_EACH_CLONE = /^(?:vendor|target|local|config|settings|secrets)$|gen(?:erated)?_*$/;
const GENERATED = /generated|do not edit/i;
const DEEPEST = 4;

/** What Python imports from a package may be a module itself. */
function modulesOf(text: string): string[] {
  return [...text.matchAll(IMPORT)].flatMap(
    ([, quoted, whole, from = '', name]) => quoted ?? whole ?? [from, `${from.replace(/\.$/, '')}.${name}`],
  );
}

/**
 * The code in ignored folders of these names that no tool seems to have filled. A pattern such as `types` hides new
 * source by accident, while a single file is ignored on purpose.
 */
async function ignoredCode(root: string, names: Set<string>): Promise<string[]> {
  const files = (await listIgnored(root)).flatMap((entry) => {
    const name = posix.basename(entry);
    if (!entry.endsWith('/') || !names.has(name) || BUILD_FOLDER.test(name) || OF_EACH_CLONE.test(name))
      return [];
    if (isToolFolder(name, existsIn(root, entry.slice(0, -1)))) return [];
    const options = { cwd: join(root, entry), deep: DEEPEST, followSymbolicLinks: false };
    return globSync('**', options).map((path) => entry + path);
  });
  return files.filter(isCode);
}

const isFilled = (name: string) =>
  BUILD_FOLDER.test(name) || OF_EACH_CLONE.test(name) || isToolFolder(name, () => false);

/** Why the tests may pass only here: the change leaves source to git's ignore rules, or starts to import such source. */
export async function ignoredSourceDoubt(change: Change, root: string): Promise<string | undefined> {
  const deleted = change.files.flatMap(({ path, after }) =>
    !after && isCode(path) && existsIn(root)(path) && !path.split('/').some(isFilled) ? path : [],
  );
  const ignored = new Set(
    deleted.length > 0 ? (await listIgnored(root)).map((path) => path.replace(/\/$/, '')) : [],
  );
  const left = deleted.filter((path) => isWithin(path, ignored));
  if (left.length > 0)
    return `The change takes ${listText(left)} out of git, but the tests still saw it, and a fresh clone lacks it.`;
  const imports = change.files
    .filter(({ path }) => isCode(path))
    .flatMap(({ path, addedLines }) =>
      addedLines.flatMap(({ text }) => modulesOf(text)).map((module) => ({ module, path })),
    );
  if (imports.length === 0) return undefined;
  const find = modulesIn(
    await ignoredCode(root, new Set(imports.flatMap(({ module }) => module.split(/[./]/)))),
  );
  const suspects = imports.filter(({ module, path }) => find(module, path).length > 0);
  const findCommitted = modulesIn(suspects.length > 0 ? await change.after.paths() : []);
  const isWritten = (path: string) => !GENERATED.test(String(ifReachable(() => startOf(join(root, path)))));
  const lacking = new Set<string>();
  for (const { module, path } of suspects) {
    const isOld = modulesOf(await change.before.read(path)).includes(module);
    if (isOld || findCommitted(module, path).length > 0) continue;
    for (const source of find(module, path).filter(isWritten)) lacking.add(source);
  }
  return lacking.size > 0
    ? `The change imports ${listText([...lacking])}, which git ignores, so a fresh clone lacks it.`
    : undefined;
}
