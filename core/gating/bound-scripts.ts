import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Change, ChangeSource, FileInChange } from '../change/change';
import { folded } from '../change/globs';
import { followLinks } from '../change/links';
import { changedScripts, commandParts } from '../guards/command-parts';
import type { Settings } from '../settings/schema';
import { scriptsOf } from '../testing/detect';
import type { NewFile } from '../workspace/types';

/** The changed files that bound Guards run, as they were before. A package.json keeps all but those scripts. */
export async function scriptsBefore(
  root: string,
  { guards }: Settings,
  change: Change,
  source: ChangeSource,
): Promise<NewFile[]> {
  const commands = Object.values(guards).map(({ run }) => run);
  const { programs, packageScripts } = await commandParts(root, commands, change.before.read);
  const targets = await Promise.all([...programs].map((path) => followLinks(change.before, path)));
  const run = new Set([...programs, ...targets].map((path) => folded(posix.normalize(path))));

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
