import { Refusal } from '../faults';
import { applyHunks } from './apply-hunks';
import { BOM, isBlank } from './bytes';
import type { Draft, DraftFile } from './draft';
import { tidyPath } from './paths';
import type { DiffPatch, Hunk, Patch } from './types';
import { refuseElision, rewritten } from './whole-file';

export class NoSuchFile extends Refusal {
  constructor(readonly path: string) {
    super(`${path}: there is no such file.`);
  }
}

/** Applies a reply's patches to the draft, in their order, or throws a Refusal. */
export function applyPatches(draft: Draft, patches: Patch[]): void {
  const blocks = new Map<string, Hunk[]>();
  const edited = new Set(patches.map(editedPath));
  const given = new Set<string>();
  const applyBlocks = () => {
    for (const [path, hunks] of blocks) edit(draft.open(path), hunks);
    blocks.clear();
  };
  for (const patch of patches) {
    if (patch.kind === 'diff') {
      applyBlocks();
      applyDiff(draft, patch);
      continue;
    }
    const file = draft.open(patch.path);
    if (patch.kind === 'block') {
      const { label, before, after } = patch.hunk;
      refuseElision(`${file.path}, ${label}`, file.path, after.join(''), before.join(''));
      // Where there is no text to find, a SEARCH of blank lines is an empty one.
      const creates = !file.now.content && !blocks.has(file.path) && before.every(isBlank);
      const hunk = creates ? { ...patch.hunk, before: [] } : patch.hunk;
      if (!blocks.get(file.path)?.push(hunk)) blocks.set(file.path, [hunk]);
      continue;
    }
    // Beside edits to a file that exists, code under its name only shows how it looks before or after them.
    if (!patch.declared && edited.has(file.path) && file.now.content !== null) continue;
    if (given.has(file.path) || blocks.has(file.path)) {
      throw new Refusal(
        `${file.path}: the reply gives this file more than once, so which version is meant is ambiguous.`,
      );
    }
    given.add(file.path);
    file.now = { ...file.now, content: rewritten(patch, file.now.content) };
  }
  applyBlocks();
}

function editedPath(patch: Patch): string | undefined {
  if (patch.kind === 'whole') return undefined;
  return tidyPath(patch.kind === 'block' ? patch.path : (patch.from ?? ''));
}

/** Hunks that look for nothing may create the file. */
function edit(file: DraftFile, hunks: Hunk[]): void {
  if (file.now.content === null && hunks[0]?.before.length !== 0) throw new NoSuchFile(file.path);
  file.now = { ...file.now, content: applyHunks(file.path, file.now.content ?? '', hunks) };
}

function applyDiff(draft: Draft, { from, to, copy, executable, hunks }: DiffPatch): void {
  const source = from === undefined ? undefined : draft.open(from);
  const target = to === undefined ? undefined : draft.open(to);
  if (source && source === target) {
    edit(source, hunks);
  } else {
    // git writes a copy against its source as it was, even when the same diff changes that source.
    const start = source
      ? copy && source.onDisk.content !== null
        ? source.onDisk
        : source.now
      : { content: '' };
    if (start.content === null) throw new NoSuchFile(source?.path ?? '');
    if (target && target.now.content !== null) {
      throw new Refusal(`${target.path}: the patch creates this file, but it exists.`);
    }
    const content = applyHunks(source?.path ?? target?.path ?? '', start.content, hunks);
    if (!target && hunks.length > 0 && content !== '' && content !== BOM) {
      throw new Refusal(
        `${from}: the patch deletes this file, but it holds lines that the patch does not show.`,
      );
    }
    if (source && !copy) source.now = { content: null };
    if (target) target.now = { ...start, content };
  }
  if (target && executable !== undefined)
    target.now = { ...target.now, mode: modeOf(target.now.mode, executable) };
}

/** Git knows only whether a file is executable, so who may read it stays as it is. */
function modeOf(mode: number | undefined, executable: boolean): number | undefined {
  if (mode === undefined) return executable ? 0o755 : undefined;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
