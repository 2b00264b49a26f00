import { Refusal } from '../faults';
import { decoded, isBlank } from './bytes';
import { type Names, gitNames, sideName, unquoted, withoutPrefixes } from './diff-names';
import { readHunk, startsFileHeader, startsHunk } from './read-hunk';
import type { DiffPatch, Hunk, Read, Reply } from './types';

const GIT = 'diff --git ';
const EXTENDED =
  /^(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)\r?$/;
const BINARY = /^(?:GIT binary patch|Binary files .* differ)\r?$/;
/** The index line of a new empty file, under SHA-1 and SHA-256. */
const EMPTY_BLOB = /\.\.(?:e69de29|473a0f4)/;

type Headers = Map<string, string>;

export function startsDiff(lines: string[], at: number): boolean {
  return lines[at]?.startsWith(GIT) === true || startsFileHeader(lines, at) || BINARY.test(lines[at] ?? '');
}

/** Reads one file's diff, from its first header line. */
export function readDiff(reply: Reply, start: number, fenced: boolean): Read<DiffPatch> {
  const { lines } = reply;
  const isGit = lines[start]?.startsWith(GIT) === true;
  const extended = isGit ? readHeaders(lines, start + 1) : { value: new Map<string, string>(), next: start };
  const headers = extended.value;
  const hasSides = startsFileHeader(lines, extended.next);
  const command = commandNames((isGit ? lines[start] : lines[start - 1]) ?? '');
  const [minus = '', plus = ''] = lines.slice(extended.next, extended.next + 2);
  const sides = hasSides ? { from: sideName(minus.slice(4)), to: sideName(plus.slice(4)) } : command;
  const names = namesOf(withoutPrefixes(sides, command), headers);
  const path = names.to ?? names.from;

  if (BINARY.test(minus)) throw new Refusal(`${path ?? decoded(minus)}: binary patches are not applied.`);
  if (path === undefined) throw new Refusal(`The diff at line ${start + 1} names no file.`);
  const executable = executableOf(headers, path);
  const { value: hunks, next } = readHunks(reply, extended.next + (hasSides ? 2 : 0), path, fenced);
  const patch: DiffPatch = { kind: 'diff', ...names, copy: headers.has('copy from'), executable, hunks };
  if (hunks.length === 0 && !needsNoHunks(patch, headers, hasSides, reply.complete)) {
    throw new Refusal(`${path}: the diff has a header and no hunk. The patch may be cut off.`);
  }
  return { value: patch, next };
}

/** Reads a run of hunks, and adds them to those that the file has already. */
export function readHunks(
  reply: Reply,
  start: number,
  path: string,
  fenced: boolean,
  hunks: Hunk[] = [],
): Read<Hunk[]> {
  let next = start;
  for (let at = start; at < reply.lines.length; at++) {
    if (isBlank(reply.lines[at] ?? '')) continue;
    if (!startsHunk(reply.lines[at])) break;
    const read = readHunk(reply, at, { path, label: `hunk ${hunks.length + 1}`, fenced });
    hunks.push(read.value);
    next = read.next;
    at = next - 1;
  }
  return { value: hunks, next };
}

function readHeaders(lines: string[], start: number): Read<Headers> {
  const headers: Headers = new Map();
  for (let next = start; ; next++) {
    const [, key, value] = EXTENDED.exec(lines[next] ?? '') ?? [];
    if (key === undefined || value === undefined) return { value: headers, next };
    headers.set(key, value);
  }
}

function commandNames(line: string): Names {
  if (line.startsWith(GIT)) return gitNames(line.slice(GIT.length).replace(/\r$/, ''));
  const [, from, to] = /^diff -.* (\S+) (\S+)$/.exec(decoded(line)) ?? [];
  return { from, to };
}

function namesOf(sides: Names, headers: Headers): Names {
  const stated = (side: keyof Names) => {
    const name = headers.get(`rename ${side}`) ?? headers.get(`copy ${side}`);
    return name === undefined ? sides[side] : unquoted(name);
  };
  return {
    from: headers.has('new file mode') ? undefined : stated('from'),
    to: headers.has('deleted file mode') ? undefined : stated('to'),
  };
}

function executableOf(headers: Headers, path: string): boolean | undefined {
  const mode = headers.get('new mode') ?? headers.get('new file mode');
  const kind = mode ?? headers.get('deleted file mode') ?? headers.get('index')?.split(' ')[1];
  if (kind === '120000') throw new Refusal(`${path}: a patch may not create or change a symlink.`);
  if (kind === '160000') throw new Refusal(`${path}: a patch may not change a submodule.`);
  if (mode === undefined) return undefined;
  if (!/^100[0-7]{3}$/.test(mode)) throw new Refusal(`${path}: \`${mode}\` is not the mode of a file.`);
  return (parseInt(mode, 8) & 0o100) !== 0;
}

/** An empty new file, a deletion, or a change of name or mode alone. */
function needsNoHunks(patch: DiffPatch, headers: Headers, hasSides: boolean, complete: boolean): boolean {
  const index = headers.get('index');
  if (patch.from === undefined) return index === undefined ? complete : EMPTY_BLOB.test(index);
  if (patch.to === undefined) return complete || (!hasSides && index !== undefined);
  const changesContent =
    hasSides || index !== undefined || (headers.get('similarity index') ?? '100%') !== '100%';
  const changesEntry = patch.from !== patch.to || patch.executable !== undefined;
  return changesEntry && (complete || !changesContent);
}
