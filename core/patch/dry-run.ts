import { Refusal } from '../faults';
import { listFiles } from '../git/files';
import { once, oncePer } from '../remember';
import { type Redactor, createRedactor } from '../secrets/redact';
import { nearestPath } from '../symbols/nearest-name';
import { readShareable } from '../symbols/shareable';
import { wholeLines } from '../text';
import type { FileEdit } from '../workspace/types';
import { Mismatch } from './apply-hunks';
import { NoSuchFile, applyPatches } from './apply-patches';
import { byteString } from './bytes';
import { closestText } from './closest';
import { Draft } from './draft';
import { type Shown, refuseMasks, unmasked } from './masks';
import { entriesOf, tidyPath } from './paths';
import { readReply } from './read-reply';
import type { Patch } from './types';

export const MAX_PATCH_MB = 16;

export type DryRun =
  { kind: 'edits'; edits: FileEdit[] } | { kind: 'no_patch' } | { kind: 'refused'; reason: string };

/**
 * Computes every file's new bytes in memory, and writes nothing. The text may be a model's whole reply.
 * `complete` says that nothing is missing from its end. A patch that changes nothing gives no edits.
 * `redactor` is the one that masked the files for the patch's author.
 */
export async function dryRun(
  root: string,
  text: string | Uint8Array,
  { complete, redactor = createRedactor({ root }) }: { complete: boolean; redactor?: Redactor },
): Promise<DryRun> {
  if (Buffer.byteLength(text) > MAX_PATCH_MB * 2 ** 20) {
    return { kind: 'refused', reason: `The patch is larger than ${MAX_PATCH_MB} MB.` };
  }
  const entryAt = entriesOf(root);
  const isFile = (path: string) => entryAt(tidyPath(path)).kind === 'file';
  const { patches, flaw } = readReply(text, complete, isFile);
  if (flaw !== undefined) return { kind: 'refused', reason: flaw };
  if (patches.length === 0) return { kind: 'no_patch' };
  const shown = shownFiles(root, redactor);
  const holdsMask = /\[redacted/i.test(byteString(text));
  try {
    const draft = new Draft(root);
    await refuseExposure(root, draft, patches);
    applyPatches(draft, holdsMask ? await Promise.all(patches.map((one) => unmasked(one, shown))) : patches);
    const edits = draft.edits();
    if (holdsMask) for (const edit of edits) await refuseMasks(edit, shown);
    return { kind: 'edits', edits };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = holdsMask ? await redactor.redact(error.message) : error.message;
    return {
      kind: 'refused',
      reason: `${message} ${await adviceFor(root, error, patches, shown)}`.trimEnd(),
    };
  }
}

function shownFiles(root: string, { mask }: Redactor): Shown {
  const listed = once(() => listFiles(root));
  return oncePer(async (path: string) => {
    const text = (await listed()).includes(path) ? readShareable(root, path) : undefined;
    return text === undefined ? undefined : (await mask([{ path, text }]))[0];
  });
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

async function adviceFor(root: string, refusal: Refusal, patches: Patch[], shown: Shown): Promise<string> {
  if (refusal instanceof NoSuchFile) {
    const nearest = nearestPath(refusal.path, await listFiles(root));
    return nearest === undefined ? '' : `Did you mean ${nearest}?`;
  }
  if (!(refusal instanceof Mismatch)) return '';
  // What a rename put under this name may be a secret, whatever the file on the disk holds.
  const isMoved = movesIn(patches).some(({ to }) => to === refusal.path);
  const file = isMoved ? undefined : await shown(refusal.path);
  return file
    ? closestText(wholeLines(byteString(file.text)), refusal.wanted)
    : 'Its text is not shown: it is new, ignored, huge, not text, or a file of secrets.';
}
