import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folded } from '../places';
import { oncePer } from '../remember';

export type Entry =
  | { kind: 'file' | 'folder' | 'missing' }
  /** `at` is the part of the path that is a symlink, is a file where a folder is needed, or is a device or a pipe. */
  | { kind: 'symlink' | 'under_file' | 'special'; at: string }
  /** The path as the disk spells it, as far as it exists. */
  | { kind: 'other_case'; actual: string };

/** Without `./` and doubled slashes. */
export function tidyPath(path: string): string {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  return (path.startsWith('/') ? '/' : '') + parts.join('/');
}

/** NTFS ignores trailing dots and spaces and has short names and streams; HFS+ ignores invisible characters. */
function isGitFolder(name: string): boolean {
  return /^(?:\.git|git~\d+)[. ]*(?::.*)?$/is.test(name.replace(/\p{Cf}/gu, ''));
}

/** Why nothing may have this path, whatever is on the disk. */
export function pathFlaw(path: string): string | undefined {
  const parts = path.split(/[/\\]/);
  if (path === '') return 'is empty';
  if (/^(?:[/\\]|[a-z]:|~\/)/i.test(path) || parts.includes('..')) {
    return "is outside the workspace, or not written from the project's root";
  }
  if (parts.some(isGitFolder)) return 'is inside .git';
  if (path.includes('\\')) return 'has a backslash; separate folders with `/`';
  if (path.includes('\0') || path.includes('\ufffd')) return 'is not valid text';
  if (path.length > 4000 || parts.some((part) => Buffer.byteLength(part) > 255)) return 'is too long';
  const isReserved = (part: string) => /[<>:"|?*]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(part);
  return process.platform === 'win32' && parts.some(isReserved)
    ? 'is not a name that Windows allows'
    : undefined;
}

/**
 * Looks paths up name by name in their folders' listings, so that letter case counts on every system and no
 * symlink is followed. Each folder is read once.
 */
export function entriesOf(root: string): (path: string) => Entry {
  const listingOf = oncePer((folder: string) => {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    return new Map<string, Dirent>(
      entries.flatMap((entry) => [
        [`/${folded(entry.name)}`, entry],
        [entry.name, entry],
      ]),
    );
  });
  return (path) => {
    const parts = path.split('/');
    for (const [depth, part] of parts.entries()) {
      const listing = listingOf(parts.slice(0, depth).join('/'));
      const entry = listing.get(part) ?? listing.get(`/${folded(part)}`);
      if (!entry) return { kind: 'missing' };
      if (entry.name !== part) return { kind: 'other_case', actual: parts.with(depth, entry.name).join('/') };
      if (entry.isDirectory()) continue;
      const at = parts.slice(0, depth + 1).join('/');
      if (!entry.isFile()) return { kind: entry.isSymbolicLink() ? 'symlink' : 'special', at };
      return at === path ? { kind: 'file' } : { kind: 'under_file', at };
    }
    return { kind: 'folder' };
  };
}
