// Whether a change to a runner's settings reaches a test that was there before.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change, FileInChange, Side } from '../../change/change';
import { isRunnerConfig, isTestFile } from '../../testing/paths';
import { foldersOf } from './moves';
import { changedSettings, mayHoldRunnerSettings, settingsIn } from './runner-settings';

export interface Scene {
  change: Change;
  /** Whether the test command may run this path as a test, whatever its name. */
  mayRun: (path: string) => boolean;
  /** The files with tests that the change moves: their old paths, by their new ones. */
  origins: Map<string, string>;
  /** The text of the test command and of what it runs. */
  commands: string;
}

/** Settings in these folders are for the folder above. */
const SETTINGS_FOLDER = /(?<=^|\/)(?:\.\w[^/]*|test|src\/test\/resources)\/$/;

/** Settings that are read only where the commands match. With `-e`, tox ignores its list of environments. */
const READ_BY: Record<string, RegExp> = {
  tox: /(?<![\w.])tox(?![\w.])/i,
  envlist: /(?<![\w.])tox(?![\w.]|[^&|;\n]* -e)/i,
  nox: /(?<![\w.])nox(?![\w.])|noxfile/i,
};

const holdsSettings = (path: string) =>
  (isRunnerConfig(path) && !path.endsWith('conftest.py')) || mayHoldRunnerSettings(path);

const textOf = async (side: Side, path: string) => ((await side.version(path)) ? side.read(path) : undefined);
const folderOf = (path: string) => foldersOf(path)[0] ?? '';

/** What each file of a folder sets for one tool. */
async function settingsFor(tool: string, side: Side, folder: string): Promise<unknown[]> {
  const paths = (await side.paths()).filter((path) => folderOf(path) === folder && holdsSettings(path));
  const all = await Promise.all(paths.map(async (path) => settingsIn(path, await side.read(path))[tool]));
  return all.filter((settings) => settings !== undefined);
}

/** Whether one file held a tool's settings, and one holds the same now. With two, the tool may obey the other. */
async function onlyMoved(tool: string, { before, after }: Change, folder: string): Promise<boolean> {
  const [old, now] = [await settingsFor(tool, before, folder), await settingsFor(tool, after, folder)];
  return old.length === 1 && isDeepStrictEqual(old, now);
}

async function hadTests({ change: { before }, mayRun }: Scene, folder: string): Promise<boolean> {
  const paths = (await before.paths()).filter((path) => path.startsWith(folder));
  if (paths.some((path) => isTestFile(path) || mayRun(path))) return true;
  for (const path of paths.filter(holdsSettings))
    if (changedSettings(path, undefined, await before.read(path)).length > 0) return true;
  return false;
}

/** The text of the nearest file of this name above a path. */
async function nearest(side: Side, name: string, path: string): Promise<string | undefined> {
  for (const folder of [...foldersOf(path), ''])
    if (await side.version(folder + name)) return side.read(folder + name);
  return undefined;
}

/** Settings may move to another file of their folder, and a folder that had no tests may be given any. */
export async function reachesOldTests(scene: Scene, { path, ignored }: FileInChange): Promise<boolean> {
  const { change, origins, commands } = scene;
  const text = await textOf(change.after, path);
  const tools = changedSettings(path, await textOf(change.before, path), text).filter(
    (tool) => commands === '' || (READ_BY[tool]?.test(commands) ?? true),
  );
  const moved = await Promise.all(
    tools.map(async (tool) => tool !== 'rest' && onlyMoved(tool, change, folderOf(path))),
  );
  if (tools.length === 0 || (!ignored && moved.every(Boolean))) return false;
  const folder = folderOf(path).replace(SETTINGS_FOLDER, '');
  // Python loads these from anywhere on its path.
  if (ignored || /^(?:\.\.\/)+$/.test(folder) || path.endsWith('customize.py')) return true;
  if (await hadTests(scene, folder)) return true;
  // Tests that move in must keep the settings that they had.
  const arrivals = [...origins].filter(([to]) => to.startsWith(folder));
  const earlier = await Promise.all(
    arrivals.map(([, from]) => nearest(change.before, posix.basename(path), from)),
  );
  return [...new Set(earlier)].some((old) => changedSettings(path, old, text).length > 0);
}
