import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { isBinary } from '../disk';
import { encodePath } from '../git/names';
import { sharedEnds, wholeLines } from '../text';
import {
  gitModeOf,
  kindOf,
  type ChangedFile,
  type FileChange,
  type FileVersion,
  type Workspace,
} from './types';

export interface DescribedChange extends ChangedFile {
  ignored: boolean;
  binary: boolean;
  /** Too large to compare, so that its lines, like those of an ignored or binary file, are not given. */
  huge: boolean;
  /** As git writes it. Only the file's name when it is ignored, binary or huge. */
  diff: string;
  addedLines: { line: number; text: string }[];
}

const LARGEST_TEXT = 8 << 20;
/** Finding the shortest diff takes the square of its length. Past this, the changed stretch is shown as replaced. */
const LONGEST_SEARCH = 2000;
const CONTEXT = 3;

export type Contents = Pick<Workspace, 'fetch' | 'content'>;

export async function describeChanges<File extends FileChange>(
  contents: Contents,
  changes: File[],
): Promise<(File & DescribedChange)[]> {
  const isHuge = ({ before, after }: FileChange) =>
    Math.max(before?.size ?? 0, after?.size ?? 0) > LARGEST_TEXT;
  const isShown = (change: FileChange) => !change.ignored && !isHuge(change);
  await contents.fetch(
    changes.filter(isShown).flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
  );
  const described = [];
  for (const change of changes) {
    const bytesOf = async (version?: FileVersion) =>
      version && isShown(change) ? contents.content(version) : Buffer.alloc(0);
    const [before, after] = [await bytesOf(change.before), await bytesOf(change.after)];
    described.push({ ...change, ...describe(change, before, after, isHuge(change)) });
  }
  return described;
}

/** The same for the same effect on the tree. Ignored files, such as logs and caches, are no part of a patch. */
export function patchFingerprint(changes: FileChange[]): string {
  const effects = changes
    .filter(({ ignored }) => !ignored)
    .map(({ path, before, after }) =>
      JSON.stringify([path, before?.hash, after?.hash, after?.mode, after?.type]),
    );
  return createHash('sha256').update(effects.sort().join('\n')).digest('hex').slice(0, 16);
}

/** Source may have a zero byte in a string, and its lines must still be judged and shown. */
const isText = (bytes: Buffer) =>
  !isBinary(bytes) || (isUtf8(bytes) && bytes.filter((byte) => byte === 0).length * 50 < bytes.length);

function describe(change: FileChange, before: Buffer, after: Buffer, huge: boolean): DescribedChange {
  const { path, ignored } = change;
  const binary = ![before, after].every(isText);
  const hunks = binary ? [] : hunksOf(before.toString(), after.toString());
  const addedLines: DescribedChange['addedLines'] = [];
  let removed = 0;
  for (const hunk of hunks) {
    let line = hunk.newStart;
    for (const marked of hunk.lines) {
      const text = marked.slice(1).replace(/\r$/, '');
      if (marked.startsWith('+')) addedLines.push({ line, text });
      if (marked.startsWith('-')) removed++;
      if (marked.startsWith('+') || marked.startsWith(' ')) line++;
    }
  }
  const hidden = ignored ? 'Ignored' : huge ? 'Huge' : binary ? 'Binary' : undefined;
  const diff = textOf(change, hunks, hidden);
  const counts = { added: addedLines.length, removed };
  return { path, kind: kindOf(change), ...counts, ignored, binary, huge, diff, addedLines };
}

function hunksOf(before: string, after: string): StructuredPatchHunk[] {
  if (before === after) return [];
  const options = { context: CONTEXT, maxEditLength: LONGEST_SEARCH };
  const patch =
    before && after ? structuredPatch('', '', before, after, undefined, undefined, options) : undefined;
  return patch?.hunks ?? [replacement(wholeLines(before), wholeLines(after))];
}

/** One hunk that replaces everything between the lines that both begin and end with. */
function replacement(before: string[], after: string[]): StructuredPatchHunk {
  const [head, tail] = sharedEnds(before, after);
  const start = Math.max(0, head - CONTEXT);
  const unshown = start + Math.max(0, tail - CONTEXT);
  const mark = (sign: string, lines: string[]) =>
    lines.flatMap((line) =>
      line.endsWith('\n') ? [sign + line.slice(0, -1)] : [sign + line, '\\ No newline at end of file'],
    );
  return {
    oldStart: start + 1,
    oldLines: before.length - unshown,
    newStart: start + 1,
    newLines: after.length - unshown,
    lines: [
      ...mark(' ', before.slice(start, head)),
      ...mark('-', before.slice(head, before.length - tail)),
      ...mark('+', after.slice(head, after.length - tail)),
      ...mark(' ', before.slice(before.length - tail, before.length - tail + CONTEXT)),
    ],
  };
}

function textOf(
  { path, before, after }: FileChange,
  hunks: StructuredPatchHunk[],
  hidden: string | undefined,
): string {
  const [from, to] = [before ? quoted(`a/${path}`) : '/dev/null', after ? quoted(`b/${path}`) : '/dev/null'];
  const header = [`diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`, ...modeLines(before, after)];
  if (hidden && before?.hash !== after?.hash) header.push(`${hidden} files ${from} and ${to} differ`);
  if (hunks.length > 0) header.push(`--- ${from}`, `+++ ${to}`);
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  return `${[...header, ...body].join('\n')}\n`;
}

function modeLines(before?: FileVersion, after?: FileVersion): string[] {
  if (!before) return after ? [`new file mode ${gitModeOf(after)}`] : [];
  if (!after) return [`deleted file mode ${gitModeOf(before)}`];
  if (gitModeOf(before) !== gitModeOf(after))
    return [`old mode ${gitModeOf(before)}`, `new mode ${gitModeOf(after)}`];
  // Git knows only the bit to execute. A checkpoint knows them all.
  const full = ({ mode }: FileVersion) => (0o100000 | mode).toString(8);
  return before.mode === after.mode ? [] : [`old mode ${full(before)}`, `new mode ${full(after)}`];
}

/** A name that could pass for more of the diff is written as git writes it, with octal escapes. */
function quoted(name: string): string {
  const escaped = name.replace(/["\\\p{Cc}\p{Cs}]/gu, (letter) =>
    Array.from(encodePath(letter), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  return escaped === name ? name : `"${escaped}"`;
}
