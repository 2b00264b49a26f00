// What has to change in a link or a file, so that it leads to the copy and not to the original.
import { dirname, isAbsolute, join, normalize, relative, resolve } from 'node:path';
import { isBinary } from '../disk';
import { parentOf } from '../git/names';
import { leaves, realPathOf, wayFrom } from '../places';
import type { PathMap } from './path-map';

export interface Move {
  from: string;
  to: string;
  paths: PathMap;
  /** Where the link at `path` should lead, given the real path of its target outside, if not there. */
  leadTo?: (path: string, target: string) => string | undefined;
}

/** A package's own files, as published. */
const PUBLISHED = /(^|\/)(node_modules\/[^.](?!.*node_modules\/\.)|site-packages\/(?![^/]*-info\/)[^/]+\/)/;

/** A link into the original leads into the copy, by whatever way it went. Any other leads to its target's copy, if that has one. */
export function relocatedTarget(path: string, target: string, { from, paths, leadTo }: Move): string {
  if (!isAbsolute(target) && !leaves(normalize(join(parentOf(path), target)))) return target;
  const full = resolve(from, parentOf(path), target);
  const real = realPathOf(full);
  for (const form of [full, real]) if (paths.text(form) !== form) return paths.text(form);
  return leadTo?.(path, real) ?? (isAbsolute(target) ? target : full);
}

/** To a package or a source, `/app` is a route or an example, and not this project. */
const isJustUnderRoot = (folder: string) => dirname(dirname(folder)) === dirname(folder);

/** The content that a source has in the copy. It is rewritten only if mapping it back gives the same bytes. */
export function relocatedSource(bytes: Buffer, { from, paths }: Move): Buffer {
  if (!paths.mayOccurIn(bytes) || isBinary(bytes) || isJustUnderRoot(from)) return bytes;
  const mapped = paths.bytes(bytes);
  return paths.reversed().bytes(mapped).equals(bytes) ? mapped : bytes;
}

/** The content that a generated file has in the copy. Undefined if it is better left out. */
export function relocatedContent(path: string, bytes: Buffer, move: Move): Buffer | undefined {
  if (/(^|\/)\.pnp\.(c?js|data\.json)$/.test(path)) return relocatedPlugAndPlay(path, bytes, move);
  if (!move.paths.mayOccurIn(bytes)) return bytes;
  if (path.endsWith('.pyc')) return holdsOnlyOwnName(path, bytes, move) ? bytes : undefined;
  if (/(^|\/)Scripts\/[^/]+\.exe$/.test(path)) return relocatedLauncher(bytes, move);
  if (isBinary(bytes) || (isJustUnderRoot(move.from) && PUBLISHED.test(path))) return bytes;
  return withWorkingShebang(move.paths.bytes(bytes));
}

/** Python corrects the name of the source as it loads compiled code, but no other path in it. */
function holdsOnlyOwnName(path: string, bytes: Buffer, { from, paths }: Move): boolean {
  const source = Buffer.from(join(from, path.replace(/__pycache__\/([^./]+)\.[^/]*$/, '$1.py')));
  const at = bytes.indexOf(source);
  return (
    at !== -1 &&
    !paths.mayOccurIn(bytes.subarray(0, at)) &&
    !paths.mayOccurIn(bytes.subarray(at + source.length))
  );
}

/** On Windows, pip installs a script as a program, then a line that names Python, then an archive. */
function relocatedLauncher(bytes: Buffer, { paths }: Move): Buffer {
  const end = bytes.lastIndexOf('\nPK\x03\x04');
  const start = end === -1 ? -1 : bytes.lastIndexOf('#!', end);
  if (start === -1) return bytes;
  return Buffer.concat([
    bytes.subarray(0, start),
    paths.bytes(bytes.subarray(start, end)),
    bytes.subarray(end),
  ]);
}

/** A system cuts a script's first line at a space, or when it is long. This form is both shell and Python. */
function withWorkingShebang(bytes: Buffer): Buffer {
  const [line, python] = /^#!(\/.*\/python[\d.]*)\n/.exec(bytes.toString('latin1', 0, 4096)) ?? [];
  if (!line || !python || (line.length < 128 && !python.includes(' '))) return bytes;
  const start = `#!/bin/sh\n'''exec' '${python.replaceAll("'", `'"'"'`)}' "$0" "$@"\n' '''\n`;
  return Buffer.concat([Buffer.from(start, 'latin1'), bytes.subarray(line.length)]);
}

/** Yarn names its global cache by a relative path. In a virtual package's path, a number stands for the `..`s. */
function relocatedPlugAndPlay(path: string, bytes: Buffer, { from, to }: Move): Buffer {
  const rebased = (folder: string, target: string) => {
    const full = resolve(from, folder, target);
    return leaves(relative(from, full)) ? `${wayFrom(join(to, folder), full)}/` : target;
  };
  const relocated = (location: string) => {
    const [, home, virtual, depth, rest] = /^(.*?)(__virtual__\/[^/]+\/)(\d+)\/(.*)$/.exec(location) ?? [];
    if (home === undefined) return rebased(parentOf(path), location);
    const target = rebased(join(parentOf(path), home), '../'.repeat(Number(depth)) + rest);
    const tail = target.replace(/^(\.\.\/)+/, '');
    return `${home}${virtual}${(target.length - tail.length) / 3}/${tail}`;
  };
  return Buffer.from(bytes.toString().replace(/(?<="packageLocation": ?")[^"]+/g, relocated));
}
