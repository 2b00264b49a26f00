import { Refusal } from '../faults';
import { listFiles } from '../git/files';
import { createRedactor } from '../secrets/redact';
import { nearestPath } from '../symbols/nearest-name';
import { readShareable } from '../symbols/shareable';
import type { FileEdit } from '../workspace/types';
import { Mismatch } from './apply-hunks';
import { NoSuchFile, applyPatches } from './apply-patches';
import { Draft } from './draft';
import { entriesOf, tidyPath } from './paths';
import { readReply } from './read-reply';
import type { Patch } from './types';

export const MAX_PATCH_MB = 16;

export type DryRun =
  { kind: 'edits'; edits: FileEdit[] } | { kind: 'no_patch' } | { kind: 'refused'; reason: string };

/**
 * Computes every file's new bytes in memory, and writes nothing. The text may be a model's whole reply.
 * `complete` says that nothing is missing from its end. A patch that changes nothing gives no edits.
 */
export async function dryRun(
  root: string,
  text: string | Uint8Array,
  options: { complete: boolean },
): Promise<DryRun> {
  if (Buffer.byteLength(text) > MAX_PATCH_MB * 2 ** 20) {
    return { kind: 'refused', reason: `The patch is larger than ${MAX_PATCH_MB} MB.` };
  }
  const entryAt = entriesOf(root);
  const isFile = (path: string) => entryAt(tidyPath(path)).kind === 'file';
  const { patches, flaw } = readReply(text, options.complete, isFile);
  if (flaw !== undefined) return { kind: 'refused', reason: flaw };
  if (patches.length === 0) return { kind: 'no_patch' };
  try {
    const draft = new Draft(root);
    await refuseExposure(root, draft, patches);
    applyPatches(draft, patches);
    return { kind: 'edits', edits: draft.edits() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { kind: 'refused', reason: `${error.message} ${await adviceFor(root, error, patches)}`.trimEnd() };
  }
}

const movesIn = (patches: Patch[]) =>
  patches.flatMap((patch) =>
    patch.kind === 'diff' && patch.from && patch.to && patch.from !== patch.to
      ? { from: tidyPath(patch.from), to: tidyPath(patch.to) }
      : [],
  );

/** Under a new name, an ignored file's content would be shown in diffs and prompts. */
async function refuseExposure(root: string, draft: Draft, patches: Patch[]): Promise<void> {
  const sources = movesIn(patches)
    .map(({ from }) => from)
    .filter((path) => draft.open(path).onDisk.content !== null);
  if (sources.length === 0) return;
  const listed = new Set(await listFiles(root));
  const ignored = sources.find((path) => !listed.has(path));
  if (ignored !== undefined) throw new Refusal(`${ignored}: a patch may not rename or copy an ignored file.`);
}

async function adviceFor(root: string, refusal: Refusal, patches: Patch[]): Promise<string> {
  if (refusal instanceof NoSuchFile) {
    const nearest = nearestPath(refusal.path, await listFiles(root));
    return nearest === undefined ? '' : `Did you mean ${nearest}?`;
  }
  if (!(refusal instanceof Mismatch)) return '';
  // What a rename put under this name may be a secret, whatever the file on the disk holds.
  const isMoved = movesIn(patches).some(({ to }) => to === refusal.path);
  return !isMoved && (await mayQuote(root, refusal.path))
    ? refusal.closest()
    : 'Its text is not shown: it is new, ignored, huge or not text, or holds a secret.';
}

async function mayQuote(root: string, path: string): Promise<boolean> {
  const text = (await listFiles(root)).includes(path) ? await readShareable(root, path) : undefined;
  // A value from the project's `.env` may have been pasted into the code, with no shape to know it by.
  return text !== undefined && (await createRedactor({ values: [], names: [], root })(text)) === text;
}
