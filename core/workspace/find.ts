import { Fault } from '../faults';
import type { Checkpoint } from './types';

/** A shorter prefix of an id could too easily match by mistake. */
export const SHORTEST_PREFIX = 4;

/** The checkpoint with this id, this label, or an id that begins so. A name that fits several is refused. */
export function findCheckpoint(checkpoints: Checkpoint[], name: string): Checkpoint {
  const ways = [
    ({ id }: Checkpoint) => id === name,
    ({ label, named }: Checkpoint) => named && label === name,
    ({ id }: Checkpoint) => name.length >= SHORTEST_PREFIX && id.startsWith(name),
  ];
  const [found, ...others] = ways.map((fits) => checkpoints.filter(fits)).find((all) => all.length > 0) ?? [];
  if (!found) throw noSuchCheckpoint(name);
  if (others.length === 0) return found;
  const ids = [found, ...others].map(({ id }) => id).join(', ');
  throw new Fault(`\`${name}\` could be any of the checkpoints ${ids}. Give one of those ids.`);
}

export function noSuchCheckpoint(name: string): Fault {
  return new Fault(
    `This project has no checkpoint \`${name}\`. \`gatehouse checkpoint list --all\` shows those it has.`,
  );
}

/** A run takes several checkpoints an attempt. Those without a label are for the run, not for lists. */
export function isListed({ origin, label }: Checkpoint): boolean {
  return origin !== 'run' || label !== '';
}
