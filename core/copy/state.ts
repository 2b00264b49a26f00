// What a copy and its original held when the copy was last brought up to date. It is written at no other time, so
// whatever a run does to the copy, and wherever it is killed, shows as a difference from this.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../disk';
import { writeWhole } from '../write-whole';
import { PLAIN_GIT } from './inventory';
import type { SavedNeighbours } from './neighbours';
import { keepOnly } from './remove';
import type { SavedReplica } from './replica';
import type { SavedRepositories } from './repositories';

const FILE = 'state.json';
const VERSION = 1;

export interface State {
  /** The copy's place, where tests run, what is shared and which environments are copied. */
  plan: string;
  names: string[];
  /** The project's, and then those of its environments. */
  replicas: SavedReplica[];
  repositories: SavedRepositories;
  neighbours: SavedNeighbours;
}

function partsOf({ replicas, repositories, neighbours }: State): string[] {
  const all = [...replicas, ...neighbours.replicas.map(([, replica]) => replica)];
  const indexes = all.flatMap(({ original, copy }) => [original.index, copy.index]);
  return [...indexes, ...repositories.flatMap(([, git]) => [git?.template, git?.store])].filter(
    (name) => name !== undefined,
  );
}

/** Undefined if there is none that can be used. The copy is then made anew. */
export function readState(folder: string): State | undefined {
  mkdirSync(folder, { recursive: true });
  try {
    const state = JSON.parse(String(readIfThere(join(folder, FILE)))) as State & { version: number };
    const isWhole =
      state.version === VERSION && partsOf(state).every((name) => existsSync(join(folder, name)));
    return isWhole ? state : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(folder: string, state: State): void {
  writeWhole(join(folder, FILE), JSON.stringify({ version: VERSION, ...state }), { flush: false });
  keepOnly(folder, [FILE, PLAIN_GIT, ...partsOf(state)]);
}
