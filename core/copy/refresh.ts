import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { Fault } from '../faults';
import { isWithin } from '../git/names';
import { nearestTop } from '../git/repository';
import { stateFolderIn } from '../git/state-folder';
import type { CopyOptions } from './copy';
import { Generated } from './generated';
import type { Differences } from './inventory';
import { OUTSIDE, STATE, TREE, fromTop, layOut, type Layout } from './layout';
import { PathMap } from './path-map';
import { MB, inMb, roomFor, sizeWith, tooLarge } from './quota';
import { leaves, realPathOf } from './relocate';
import { keepOnly } from './remove';
import { Replica, type Batch } from './replica';
import { Repositories, repositoryAt } from './repositories';
import { IN_USE, LABEL, copiesHome, type Slot } from './slots';
import { readState, writeState, type State } from './state';
import { neighboursIn } from './surroundings';

const ALL_GENERATED = { has: () => true };

export interface Refreshed {
  layout: Layout;
  paths: PathMap;
  replica: Replica;
  repositories: Repositories;
  generated: Generated;
  warnings: string[];
}

/** A replica with what has changed on either side. */
interface Comparison {
  replica: Replica;
  inOriginal: Differences;
  inCopy: Differences;
}

async function compare(replica: Replica): Promise<Comparison> {
  const [inOriginal, inCopy] = await Promise.all([
    replica.original.differences(),
    replica.copy.differences(),
  ]);
  return { replica, inOriginal, inCopy };
}

async function catchUp({ replica, inOriginal, inCopy }: Comparison, batch: Batch): Promise<void> {
  const { original, copy, leftOut, options } = replica;
  const noted = leftOut.size > 0 ? [...original.files(), ...original.folders.keys()] : [];
  const paths = [
    ...inOriginal.keys(),
    ...inCopy.keys(),
    ...noted.filter((path) => isWithin(path, leftOut)),
    ...[...options.shared].filter((path) => copy.stamp(path) === undefined),
  ];
  const writer = await replica.transfer(paths, { ...batch, known: inOriginal });
  for (const folder of writer.touched) copy.vouchFor(folder);
}

/** The saved state, if its files were written for this layout. */
function usableState({ stateFolder, top, names, shared }: Layout): State | undefined {
  const state = readState(stateFolder);
  const fits = state?.place === top && names.every((name) => state.names.includes(name));
  return fits && String(state.shared) === String(shared) ? state : undefined;
}

/** Brings the copy in a slot up to date, whatever was left there. */
export async function refresh(slot: Slot, options: CopyOptions): Promise<Refreshed> {
  const { top, signal } = options;
  const layout = layOut(slot.folder, options);
  const { stateFolder, surroundings, outside } = layout;
  const state = usableState(layout);
  layout.names = state?.names ?? layout.names;
  keepOnly(slot.folder, [LABEL, IN_USE, STATE, ...(state ? [TREE, OUTSIDE] : [])]);
  const pairs = layout.names.map((name): [string, string] => [name, layout.top]);
  const paths = new PathMap([...pairs, ...outside.map(({ from, to }): [string, string] => [from, to])]);
  const neighbours = new Set(state?.neighbours);
  const addNeighbour = (path: string) => {
    const entry = surroundings.entryFor(path);
    if (entry) neighbours.add(entry);
  };
  for (const entry of options.share) addNeighbour(join(options.root, entry));
  surroundings.arrange(neighbours, paths);

  const onSource = (path: string, bytes: Buffer) => neighboursIn(path, bytes).forEach(addNeighbour);
  const replica = new Replica(
    { from: top, to: layout.top, paths, stateFolder, shared: new Set(layout.shared), onSource },
    state?.replicas[top],
  );
  const copies = realPathOf(copiesHome());
  for (const path of [stateFolderIn(top), leaves(relative(top, copies)) ? undefined : fromTop(top, copies)]) {
    if (path) replica.original.skipped.add(path);
  }
  const repositories = new Repositories(replica, state?.repositories);
  const others = outside.map(({ from, to }) => {
    mkdirSync(dirname(to), { recursive: true });
    return new Replica(
      { from: realPathOf(from), to, paths, stateFolder, shared: new Set() },
      state?.replicas[to],
    );
  });
  keepOnly(
    join(slot.folder, OUTSIDE),
    outside.map(({ to }) => basename(to)),
  );
  const [repository, main, rest] = await Promise.all([
    repositoryAt(top),
    compare(replica),
    Promise.all(others.map(compare)),
  ]);
  const generated = new Generated(top, repository);

  const warnings = [];
  const outsideBytes = rest.reduce((sum, each) => sum + sizeWith(each.replica, each.inOriginal), 0);
  const room = roomFor(replica, options.quotaMb * MB) - outsideBytes;
  if (room < 0) {
    throw new Fault(
      `${outside.map(({ from }) => from).join(' and ')} must be copied with the project, and ${inMb(outsideBytes)} is too much. Raise \`limits.copies_mb\`, or set \`test_in_place: true\` in gatehouse.yaml.`,
    );
  }
  let bytes = sizeWith(replica, main.inOriginal);
  for (const unit of bytes > room ? tooLarge(replica, main.inOriginal, generated, room) : []) {
    replica.leftOut.add(unit.path);
    bytes -= unit.bytes;
    warnings.push(
      `${fromTop(options.root, join(top, unit.path))} (${inMb(unit.bytes)}) is too large for the private copy, and is left out. If the tests need it, list it under \`share\` in gatehouse.yaml, or raise \`limits.copies_mb\`.`,
    );
  }
  await slot.reserve(bytes + outsideBytes);

  const { sourcesTime } = replica;
  await catchUp(main, { generated, signal });
  for (const each of rest) await catchUp(each, { generated: ALL_GENERATED, signal });
  await repositories.refresh([...main.inOriginal.keys()], generated, sourcesTime !== replica.sourcesTime);
  surroundings.arrange(neighbours, paths);
  // Git stops at a `.git` that leads nowhere, and so never finds a repository that holds the state folder.
  if (!repository && nearestTop(slot.folder)) writeFileSync(join(slot.folder, '.git'), 'gitdir: none\n');
  if (replica.unreadable.length > 0) {
    warnings.push(
      `The private copy lacks what could not be read: ${replica.unreadable.slice(0, 5).join(', ')}.`,
    );
  }
  writeState(stateFolder, {
    place: layout.top,
    names: layout.names,
    shared: layout.shared,
    replicas: Object.fromEntries([
      [top, replica.save()],
      ...others.map((each) => [each.copy.top, each.save()] as const),
    ]),
    repositories: repositories.save(),
    neighbours: [...neighbours],
  });
  return { layout, paths, replica, repositories, generated, warnings };
}
