import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../faults';
import { folded } from '../places';
import type { FileEdit } from '../workspace/types';
import { byteString, bytesOf } from './bytes';
import { type Entry, entriesOf, pathFlaw, tidyPath } from './paths';

const MAX_FILE_MB = 64;

/** A file's bytes, or `null` for no file, and its permissions where they are known. */
export interface Version {
  content: string | null;
  mode?: number;
}

export interface DraftFile {
  path: string;
  readonly onDisk: Version;
  now: Version;
}

/** The files that a patch names, changed in memory only. */
export class Draft {
  private readonly files = new Map<string, DraftFile>();
  private readonly entryAt: (path: string) => Entry;

  constructor(private readonly root: string) {
    this.entryAt = entriesOf(root);
  }

  open(named: string): DraftFile {
    const path = tidyPath(named);
    let file = this.files.get(path);
    if (!file) {
      const onDisk = this.read(path);
      file = { path, onDisk, now: onDisk };
      this.files.set(path, file);
    }
    return file;
  }

  edits(): FileEdit[] {
    const changed = [...this.files.values()].filter(
      ({ onDisk, now }) =>
        now.content !== onDisk.content || (now.content !== null && now.mode !== onDisk.mode),
    );
    refuseCollisions(changed.filter((file) => file.now.content !== null).map((file) => file.path));
    return changed.map(({ path, onDisk, now }) => ({
      path,
      bytes: now.content === null ? null : bytesOf(now.content),
      expected: onDisk.content === null ? null : bytesOf(onDisk.content),
      ...(now.mode === undefined ? {} : { mode: now.mode }),
    }));
  }

  private read(path: string): Version {
    const flaw = pathFlaw(path);
    if (flaw) throw new Refusal(`${path}: the path ${flaw}.`);
    const entry = this.entryAt(path);
    const obstacle = obstacleOf(entry);
    if (obstacle) throw new Refusal(`${path}: ${obstacle}.`);
    if (entry.kind === 'missing') return { content: null };
    const file = join(this.root, path);
    const { size, mode } = statSync(file);
    if (size > MAX_FILE_MB * 2 ** 20)
      throw new Refusal(`${path}: a file over ${MAX_FILE_MB} MB is not patched.`);
    return { content: byteString(readFileSync(file)), mode: mode & 0o7777 };
  }
}

function obstacleOf(entry: Entry): string | undefined {
  switch (entry.kind) {
    case 'file':
    case 'missing':
      return undefined;
    case 'folder':
      return 'this is a folder, not a file';
    case 'symlink':
      return `${entry.at} is a symlink, which a patch neither changes nor follows`;
    case 'under_file':
      return `${entry.at} is a file, not a folder`;
    case 'special':
      return `${entry.at} is not a regular file`;
    case 'other_case':
      return `it differs only in letter case or accents from ${entry.actual}`;
  }
}

/** New paths can also collide with each other. */
function refuseCollisions(paths: string[]): void {
  const taken = new Map<string, { name: string; isFile: boolean }>();
  for (const path of paths) {
    const parts = path.split('/');
    for (let depth = 1; depth <= parts.length; depth++) {
      const name = parts.slice(0, depth).join('/');
      const isFile = name === path;
      const other = taken.get(folded(name)) ?? { name, isFile };
      if (other.isFile !== isFile)
        throw new Refusal(`${path}: the patch makes ${name} both a file and a folder.`);
      if (other.name !== name)
        throw new Refusal(`${path}: ${name} differs only in letter case from ${other.name}.`);
      taken.set(folded(name), other);
    }
  }
}
