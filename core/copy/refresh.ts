import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Fault } from '../faults';
import { isWithin, nameOf } from '../git/names';
import { nearestTop, type Repository } from '../git/repository';
import { stateFolderIn } from '../git/state-folder';
import { Generated } from './generated';
import { OUTSIDE, STATE, TREE, layOut, type Layout } from './layout';
import { dependsBack } from './node-links';
import { PathMap } from './path-map';
import { isInside, realPathOf, wayFrom } from './places';
import { MB, inMb, leaveOut, roomFor, sizeWith } from './quota';
import { keepOnly } from './remove';
import { Replica, type Batch, type Comparison } from './replica';
import { Repositories, repositoryAt } from './repositories';
import { IN_USE, LABEL, copiesHome, type Slot } from './slots';
import { readState, writeState, type State } from './state';
import { neighboursIn } from './surroundings';
import type { CopyOptions } from './types';

/** An environment holds no sources. */
export const ALL_GENERATED = { unitOf: () => '' };
const IN_PLACE = 'set `test_in_place: true` in gatehouse.yaml';

/** Files by which CMake and Python find a project. As sources, they are not rewritten. */
const STEERS_A_TOOL = /(^|\/)(CMakeCache\.txt|bin\/activate|site-packages\/[^/]+\.(pth|egg-link))$/;

export interface Refreshed {
  layout: Layout;
  paths: PathMap;
  replica: Replica;
  /** The copies of outside environments. */
  others: Replica[];
  repository: Repository | undefined;
  repositories: Repositories;
  /** What the project names in the folders above it. */
  neighbours: Set<string>;
  generated: Generated;
  warnings: string[];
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
  // Nobody else writes in the copy until it is handed out.
  copy.checkedAt = Date.now();
}

/** What the copy's files were written for. With another, they are written anew. */
function planOf({ top, shared, outside }: Layout, { inPlace = false }: CopyOptions): string {
  return JSON.stringify([top, inPlace, shared, outside.map(({ from }) => from)]);
}

/** Sets up the replicas of a slot as they were last saved, and removes all else from it. */
function reopen(slot: Slot, layout: Layout, options: CopyOptions) {
  const { stateFolder, surroundings, outside } = layout;
  const saved = readState(stateFolder);
  const fits =
    saved?.plan === planOf(layout, options) && layout.names.every((name) => saved.names.includes(name));
  const state = fits ? saved : undefined;
  keepOnly(slot.folder, [LABEL, IN_USE, STATE, ...(state ? [TREE, OUTSIDE] : [])]);
  keepOnly(
    join(slot.folder, OUTSIDE),
    outside.map(({ to }) => basename(to)),
  );

  const names = state?.names ?? layout.names;
  const moves = [...names.map((from) => ({ from, to: layout.top })), ...outside];
  const paths = new PathMap(moves.map(({ from, to }) => [from, to]));
  const neighbours = new Set(state?.neighbours);
  const addNeighbour = (path: string) => {
    const entry = surroundings.entryFor(path);
    if (entry) neighbours.add(entry);
  };
  for (const entry of options.share) addNeighbour(join(options.root, entry));
  const arrange = () => surroundings.arrange(neighbours, paths);
  arrange();

  const { top } = options;
  const onSource = (path: string, bytes: Buffer, isGenerated: boolean) => {
    neighboursIn(path, bytes).forEach(addNeighbour);
    if (isGenerated || options.inPlace || !STEERS_A_TOOL.test(path) || paths.bytes(bytes).equals(bytes))
      return;
    throw new Fault(
      `${wayFrom(options.root, join(top, path))} holds the project's full path, so tests in a private copy would use the original. Have git ignore such generated files and not track them, or ${IN_PLACE}.`,
    );
  };
  const own = { from: top, to: layout.top, shared: new Set(layout.shared), onSource };
  const replica = new Replica({ ...own, paths, stateFolder }, state?.replicas[0]);
  const copies = realPathOf(copiesHome());
  for (const path of [stateFolderIn(top), isInside(top, copies) && wayFrom(top, copies)]) {
    if (path) replica.original.skipped.add(path);
  }
  const others = outside.map(({ from, to }, at) => {
    mkdirSync(dirname(to), { recursive: true });
    return new Replica(
      { from: realPathOf(from), to, shared: new Set(), paths, stateFolder },
      state?.replicas[at + 1],
    );
  });
  const repositories = new Repositories(replica, state?.repositories);
  const save = (): State => ({
    plan: planOf(layout, options),
    names,
    replicas: [replica, ...others].map((each) => each.save()),
    repositories: repositories.save(),
    neighbours: [...neighbours],
  });
  return { paths, replica, others, repositories, neighbours, arrange, save };
}

/** Brings the copy in a slot up to date, whatever was left there. */
export async function refresh(
  slot: Slot,
  options: CopyOptions,
  layout = layOut(slot.folder, options),
): Promise<Refreshed> {
  const { top, root, signal, inPlace } = options;
  const dependent = inPlace ? undefined : dependsBack(top, root);
  if (dependent) {
    throw new Fault(
      `This project imports ${dependent}, which imports the project in turn, so tests in a private copy would run the original's code. To test here, ${IN_PLACE}.`,
    );
  }
  const { arrange, save, ...parts } = reopen(slot, layout, options);
  const { replica, others, repositories } = parts;
  const [repository, main, rest] = await Promise.all([
    repositoryAt(top),
    replica.compare(),
    Promise.all(others.map((each) => each.compare())),
  ]);
  const generated = new Generated(top, repository);

  const room = roomFor([replica, ...others], options.quotaMb * MB);
  const outsideBytes = rest.reduce((sum, each) => sum + sizeWith(each), 0);
  if (outsideBytes > room) {
    const problem = `The Python environment ${layout.outside.map(({ from }) => from).join(' and ')} (${inMb(outsideBytes)}) is too large for the private copy`;
    if (!inPlace && layout.outside.some(({ isNeeded }) => isNeeded)) {
      throw new Fault(`${problem}, and tests need it there. Raise \`limits.copies_mb\`, or ${IN_PLACE}.`);
    }
    const without = await refresh(slot, options, { ...layout, outside: [] });
    without.warnings.push(`${problem}, so what an attempt installs goes there. Raise \`limits.copies_mb\`.`);
    return without;
  }
  const { bytes, units } = leaveOut(main, generated, room - outsideBytes);
  const warnings = units.map(
    (unit) =>
      `${wayFrom(root, join(top, unit.path))} (${inMb(unit.bytes)}) is too large for the private copy, and is left out. If the tests need it, list it under \`share\` in gatehouse.yaml, or raise \`limits.copies_mb\`.`,
  );
  await slot.reserve(bytes + outsideBytes);

  const { sourcesTime } = replica;
  const changed = [...main.inOriginal].flatMap(([path, stats]) =>
    !stats?.isDirectory() || nameOf(path) === '.git' || replica.original.stamp(path) ? path : [],
  );
  await catchUp(main, { generated, signal });
  for (const each of rest) await catchUp(each, { generated: ALL_GENERATED, signal });
  await repositories.refresh(changed, generated, sourcesTime !== replica.sourcesTime, repository);
  arrange();
  // Git stops at a `.git` that leads nowhere, and so never finds a repository that holds the state folder.
  if (!repository && nearestTop(slot.folder)) writeFileSync(join(slot.folder, '.git'), 'gitdir: none\n');
  if (replica.unreadable.length > 0) {
    const some = replica.unreadable.slice(0, 5).map((path) => wayFrom(root, join(top, path)));
    warnings.push(`The private copy lacks what could not be read, such as ${some.join(', ')}.`);
  }
  writeState(layout.stateFolder, save());
  return { ...parts, layout, repository, generated, warnings };
}
