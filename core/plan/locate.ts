import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, pathFlaw } from '../patch/paths';
import { wayFrom } from '../places';

/** `path` is the file's own, behind any symlink. A `flaw` completes the sentence "the path …". */
export type Located = { kind: 'file'; path: string } | { kind: 'missing' } | { kind: 'flawed'; flaw: string };

/** Finds the files that a plan names, without listing the project. */
export function locatorOf(root: string): (path: string) => Located {
  const entryAt = entriesOf(root);
  const flawed = (flaw: string): Located => ({ kind: 'flawed', flaw });
  const locate = (path: string): Located => {
    const flaw = pathFlaw(path);
    if (flaw) return flawed(flaw);
    const entry = entryAt(path);
    switch (entry.kind) {
      case 'file':
        return { kind: 'file', path };
      case 'missing':
        return { kind: 'missing' };
      case 'folder':
      case 'special':
        return flawed(entry.kind === 'folder' ? 'is a folder, not a file' : 'is not a regular file');
      case 'under_file':
        return flawed(`goes through \`${entry.at}\`, which is a file`);
      case 'other_case':
        if (entryAt(entry.actual).kind === 'other_case') return locate(entry.actual);
        return flawed(`is in the wrong letter case. Did you mean \`${entry.actual}\`?`);
      case 'symlink': {
        if (!existsSync(join(root, entry.at))) return flawed('is a broken symlink');
        const target = wayFrom(realpathSync(root), realpathSync(join(root, entry.at)));
        return locate((target + path.slice(entry.at.length)).replace(/^\//, ''));
      }
    }
  };
  return locate;
}
