// Which packages of a repository are built on which others.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { textIn } from '../disk';
import { listPaths } from '../git/listings';
import { ancestorsOf, parentOf } from '../git/names';
import { groupBy } from '../group-by';
import { isPeripheral, isTestFile } from '../testing/paths';
import type { Dependency } from './dependency';
import { ownNameOf, plainName } from './own-name';
import { readerFor } from './readers';

const KINDS = ['package.json', 'Cargo.toml', 'pyproject.toml', 'go.mod'];

/** Names are equal only within one kind of manifest. */
const keyOf = (manifest: string, name: string) => `${posix.basename(manifest)} ${plainName(name)}`;

interface Package {
  manifest: string;
  name: string;
  needs: string[];
}

/** Undefined if its manifest cannot be read. */
async function packageAt(top: string, manifest: string): Promise<Package | undefined> {
  const kind = posix.basename(manifest);
  const text = textIn(join(top, manifest)).trimStart();
  const read = await readerFor(manifest);
  try {
    // Go takes a module from its publisher, unless it is replaced by a folder or shares a workspace.
    const isLocal = ({ wanted }: Dependency) =>
      kind !== 'go.mod' || wanted.includes('=> .') || existsSync(join(top, 'go.work'));
    const needs = (read?.(text) ?? []).filter(isLocal).map(({ name }) => keyOf(manifest, name));
    return { manifest, name: keyOf(manifest, ownNameOf(manifest, text)), needs };
  } catch {
    return undefined;
  }
}

/**
 * The manifests of the packages that depend, directly or not, on one that holds any of these files, or on one that
 * has been `displaced`.
 */
export async function dependentsOf(
  top: string,
  fromTop: string[],
  displaced: { manifest: string; name: string }[] = [],
): Promise<string[]> {
  const patterns = KINDS.map((name) => `:(glob)**/${name}`);
  const listed = await listPaths(['ls-files', '-z', '--', ...patterns], { cwd: top }).catch(() => []);
  const manifests = listed.filter((path) => !isTestFile(path) && !isPeripheral(path));
  const read = await Promise.all(manifests.map((path) => packageAt(top, path)));
  const packages = read.filter((one) => one !== undefined);
  const inFolder = groupBy(packages, ({ manifest }) => parentOf(manifest));
  const changed = new Set(
    fromTop.flatMap((path) => inFolder.get(ancestorsOf(path).findLast((up) => inFolder.has(up)) ?? '') ?? []),
  );
  const uses = packages.flatMap((user) => user.needs.map((name) => ({ name, user })));
  const usesOf = groupBy(uses, ({ name }) => name);
  const left = displaced.flatMap(({ manifest, name }) => usesOf.get(keyOf(manifest, name)) ?? []);
  const reached = new Set([...changed, ...left.map(({ user }) => user)]);
  for (const { name } of reached) for (const { user } of usesOf.get(name) ?? []) reached.add(user);
  return [...reached].filter((one) => !changed.has(one)).map(({ manifest }) => manifest);
}
