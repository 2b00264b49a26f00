import { posix } from 'node:path';
import { readIfThere, statIfThere } from '../disk';

const NODE_PACKAGE = /^(.*(?:^|\/)node_modules\/(?:@[^/]+\/)?[^/]+)\//;
/** What a package manager keeps beside the packages: its own notes, and links. */
const NODE_BOOKKEEPING = /(?:^|\/)node_modules\/(?:\.bin\/|@[^/]+\/)?[^/]+$/;
const PYTHON_RECORD = /^(.*\/site-packages)\/[^/]+\.dist-info\/RECORD$/;

/** The files that a Python package's RECORD lists. */
function recorded(top: string, record: string, folder: string): string[] {
  const lines = readIfThere(`${top}/${record}`)?.toString().split('\n') ?? [];
  return lines.map((line) => posix.join(folder, line.split(',', 1)[0] ?? ''));
}

/**
 * Those of these changed files that a package manager wrote or removed: they belong to a package whose own
 * metadata was written with them. A file edited by hand inside an installed package does not.
 */
export function installedAmong(top: string, paths: string[]): string[] {
  const written = new Set(paths.filter((path) => statIfThere(`${top}/${path}`)));
  const records = [...written].flatMap((path) => {
    const folder = PYTHON_RECORD.exec(path)?.[1];
    return folder ? [{ path, folder }] : [];
  });
  const listed = new Set(records.flatMap(({ path, folder }) => recorded(top, path, folder)));
  const isReplaced = (path: string) => records.some(({ folder }) => path.startsWith(`${folder}/`));
  return paths.filter(
    (path) =>
      written.has(`${NODE_PACKAGE.exec(path)?.[1]}/package.json`) ||
      (written.has(path) ? listed.has(path) || NODE_BOOKKEEPING.test(path) : isReplaced(path)),
  );
}
