// A model sees a file's secrets masked. Its patch is given the values back before it is applied.
import { Refusal } from '../faults';
import { MASK, type Masked } from '../secrets/mask';
import type { FileEdit } from '../workspace/types';
import { byteString } from './bytes';
import { tidyPath } from './paths';
import type { Hunk, Patch } from './types';

/** A file as a model is shown it. Undefined for one that no model may see. */
export type Shown = (path: string) => Promise<Masked | undefined>;

/** A mask, or what a model makes of one. */
const LIKE_A_MASK = /\[redacted\b[^\]\n]{0,20}\]/gi;

export async function unmasked(patch: Patch, shown: Shown): Promise<Patch> {
  const path = patch.kind === 'diff' ? patch.from : patch.path;
  const values = path === undefined ? undefined : (await shown(tidyPath(path)))?.values;
  if (!values?.size) return patch;
  const fill = (text: string) => text.replace(MASK, (mask) => byteString(values.get(mask) ?? mask));
  const filled = (hunk: Hunk) => ({ ...hunk, before: hunk.before.map(fill), after: hunk.after.map(fill) });
  switch (patch.kind) {
    case 'block':
      return { ...patch, hunk: filled(patch.hunk) };
    case 'diff':
      return { ...patch, hunks: patch.hunks.map(filled) };
    case 'whole':
      return { ...patch, content: fill(patch.content) };
  }
}

/** Code may well write the word `[redacted]`, but not in the place of a secret that the file had. */
export async function refuseMasks({ path, bytes, expected }: FileEdit, shown: Shown): Promise<void> {
  const [before, after] = [byteString(expected ?? ''), byteString(bytes ?? '')];
  const count = (text: string, part: string) => text.split(part).length;
  const isAdded = (mask: string) => count(after, mask) > count(before, mask);
  const isLost = (value: string) => count(after, byteString(value)) < count(before, byteString(value));
  const values = [...((await shown(path))?.values.values() ?? [])];
  const mask = [...new Set(after.match(values.some(isLost) ? LIKE_A_MASK : MASK))].find(isAdded);
  if (mask !== undefined) {
    throw new Refusal(
      `${path}: \`${mask}\` would be written in the place of a secret. Copy a mask exactly, and keep it in its own file.`,
    );
  }
}
