import { statfsSync } from 'node:fs';
import { Fault } from '../faults';
import type { Generated } from './generated';
import type { Differences } from './inventory';
import type { Replica } from './replica';
import { isFileOrLink, sizeIn } from './stamp';

const BLOCK_BYTES = 4096;
export const MB = 1 << 20;

function onDiskSize(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

export function inMb(bytes: number): string {
  return `${Math.ceil(bytes / MB).toLocaleString('en')} MB`;
}

function sizeOf({ original }: Replica, changed: Differences, path: string): number {
  const stats = changed.get(path);
  if (changed.has(path)) return stats && isFileOrLink(stats) ? onDiskSize(Number(stats.size)) : 0;
  const stamp = original.stamp(path);
  return stamp === undefined ? 0 : onDiskSize(sizeIn(stamp));
}

/** The size of the copy once it has these changes. */
export function sizeWith(replica: Replica, changed: Differences): number {
  const none: Differences = new Map();
  let bytes = replica.original.weight(onDiskSize);
  for (const path of changed.keys()) bytes += sizeOf(replica, changed, path) - sizeOf(replica, none, path);
  return bytes;
}

/** The most that a copy may take: the quota, or what it has and nine tenths of the free disk. */
export function roomFor(replica: Replica, quotaBytes: number): number {
  const { bavail, bsize, blocks } = statfsSync(replica.options.stateFolder);
  const free = blocks > 0 ? 0.9 * bavail * bsize : Infinity;
  return Math.min(quotaBytes, replica.original.weight(onDiskSize) + free);
}

/** The generated folders and files, largest first, without which the copy fits the room. */
export function tooLarge(replica: Replica, changed: Differences, generated: Generated, room: number) {
  const sizes = new Map<string, number>();
  let total = 0;
  for (const path of new Set([...replica.original.files(), ...changed.keys()])) {
    const size = sizeOf(replica, changed, path);
    const unit = size > 0 ? generated.unitOf(path) : undefined;
    if (unit !== undefined) sizes.set(unit, (sizes.get(unit) ?? 0) + size);
    total += size;
  }
  const units = [];
  for (const [path, bytes] of [...sizes].sort(([, a], [, b]) => b - a)) {
    if (total <= room) break;
    units.push({ path, bytes });
    total -= bytes;
  }
  if (total <= room) return units;
  throw new Fault(
    `A private copy of this project takes ${inMb(total)} without its ignored files, and there is room for ${inMb(room)}. Raise \`limits.copies_mb\`, free some disk, or list large folders under \`share\` in gatehouse.yaml.`,
  );
}
