// The files that bound Guards run. They are part of the rules, so a change is not judged by its own versions.
import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import {
  changeBetween,
  type Change,
  type ChangeSource,
  type FileInChange,
  type Side,
} from '../change/change';
import { followLinks } from '../change/links';
import { changedScripts, commandParts } from '../guards/command-parts';
import { folded } from '../places';
import type { Settings } from '../spec/settings';
import { scriptsOf } from '../testing/detect';
import type { NewFile, Workspace } from '../workspace/types';

const IMPORT = /["'](\.\/[^"'\n]+)["']|^\s*(?:from \.?|import )(\w+)/gm;
const ENDINGS = ['', '.js', '.cjs', '.mjs', '.ts', '.json', '/index.js'];

/** What a script loads from its own folder. At the root, that may as well be the code that it checks. */
async function helpersOf(side: Side, script: string): Promise<string[]> {
  const folder = posix.dirname(script);
  if (folder === '.') return [];
  return [...(await side.read(script)).matchAll(IMPORT)]
    .flatMap(([, file, module]) => (file ? ENDINGS.map((ending) => file + ending) : `${module}.py`))
    .map((name) => posix.join(folder, name))
    .filter((path) => path.startsWith(`${folder}/`));
}

async function scriptsOn(side: Side, root: string, { guards }: Settings) {
  const commands = Object.values(guards).map(({ run }) => run);
  const { programs, packageScripts } = await commandParts(root, commands, side.read);
  for (const path of programs) {
    programs.add(await followLinks(side, path));
    for (const helper of await helpersOf(side, path)) programs.add(helper);
  }
  return { programs, packageScripts };
}

/** Those that a checkpoint has, from the top. */
export async function scriptsAt(
  root: string,
  settings: Settings,
  { workspace, present, prefix }: { workspace: Workspace; present: string; prefix: string },
): Promise<string[]> {
  const { before } = await changeBetween(workspace, { from: present, to: present }, prefix);
  const { programs, packageScripts } = await scriptsOn(before, root, settings);
  const paths: string[] = [];
  for (const path of [...programs, ...packageScripts.keys()])
    if (await before.version(path)) paths.push(posix.join(prefix, path));
  return paths;
}

/** Those that a change touches, as they were before it. A package.json keeps all but those scripts. */
export async function scriptsBefore(
  root: string,
  settings: Settings,
  change: Change,
  source: ChangeSource,
): Promise<NewFile[]> {
  const { programs, packageScripts } = await scriptsOn(change.before, root, settings);
  const run = new Set([...programs].map(folded));

  async function earlier({ path, before, after }: FileInChange): Promise<NewFile['content'] | undefined> {
    const scripts = packageScripts.get(path);
    if (run.has(folded(path)) || (scripts && !after))
      return before ? { ...before, bytes: await source.content(before) } : null;
    if (!scripts || !after) return undefined;
    const [old, now] = [await change.text(before), await change.text(after)];
    const text = changedScripts(scripts, old, now).reduce(
      (json, name) => applyEdits(json, modify(json, ['scripts', name], scriptsOf(old)[name], {})),
      now,
    );
    return text === now ? undefined : { ...after, bytes: Buffer.from(text) };
  }

  const files: NewFile[] = [];
  for (const file of change.files) {
    const content = await earlier(file);
    if (content !== undefined) files.push({ path: file.fromTop, content });
  }
  return files;
}
