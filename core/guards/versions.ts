import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileVersion } from '../workspace/types';
import type { GuardContext } from './context';

/** A file's text by its path from the root: empty where there is no such file. */
export type ReadText = (path: string) => Promise<string>;

const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');

export async function textOf({ workspace }: GuardContext, version: FileVersion | undefined): Promise<string> {
  return version ? decode(await workspace.content(version)) : '';
}

/** Reads the project as it was before the change, which must not get to say what is guarded. */
export function readerBefore(context: GuardContext): ReadText {
  const changed = new Map(context.change?.changes.map((change) => [change.path, change]));
  return (path) => {
    const change = changed.get(path);
    return change
      ? textOf(context, change.before)
      : readFile(join(context.root, path)).then(decode, () => '');
  };
}
