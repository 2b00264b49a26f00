import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const SETTINGS_FILE = 'gatehouse.yaml';

/** A common mistake. It is reported, since ignoring the file would run without its limits and Gates. */
export const MISNAMED_SETTINGS = 'gatehouse.yml';

export const SETTINGS_NAMES = [SETTINGS_FILE, MISNAMED_SETTINGS];
/** In these folders a file of either name is a CI workflow, such as the one in `recipes/`. */
const CI_FOLDER =
  /[\\/]\.(?:github|gitea|forgejo|gitlab|circleci|buildkite|woodpecker)(?:[\\/](?:workflows|ci))?$/;

export const isSettings = (path: string) =>
  SETTINGS_NAMES.includes(basename(path)) && !CI_FOLDER.test(dirname(path));
export const hasSettings = (folder: string) =>
  !CI_FOLDER.test(folder) && SETTINGS_NAMES.some((name) => existsSync(join(folder, name)));

/**
 * The project that a folder belongs to: the nearest folder, from here up to the top of its repository, that
 * holds `gatehouse.yaml`. With none, the folder itself, so that Gatehouse never reaches wider than it was asked.
 */
export function projectRoot(folder: string): string {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (hasSettings(at)) return at;
    if (existsSync(join(at, '.git')) || dirname(at) === at) return resolve(folder);
  }
}

/** The settings file to read in a folder, which need not exist. */
export function settingsPathIn(folder: string): string {
  const [right, wrong] = [join(folder, SETTINGS_FILE), join(folder, MISNAMED_SETTINGS)];
  return !existsSync(right) && existsSync(wrong) ? wrong : right;
}
