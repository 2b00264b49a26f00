// The files in which a project keeps its secrets.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ABSENT, DENIED, isSettled, signatureOf, unless } from '../disk';
import { reachedAt, upFrom } from '../places';
import { projectCache } from '../project-cache';
import { isLocalSettings, isSecretFile } from './secret-file';

const MAX_BYTES = 1024 * 1024;
const SETTINGS =
  /(?:^|\/)(?:(?:\w+[._])?(?:settings|config|secrets?|credentials)|application|appsettings|(?:docker-)?compose)(?:[._-]\w+)?\.(?:py|[cm]?[jt]s|rb|php|json|ya?ml|toml|ini|properties)$|\.tfvars$/;
/** A quick filter on a file's name, before the slower patterns. */
const CANDIDATE = /^\.|^app|env$|tfvars$|secret|credentials|settings|config|compose|service|^local/;
const NOT_THE_PROJECTS = /^(?:node_modules|\.git|\.?venv|site-packages|vendor|target|\.cache)$/;
/** Files of secrets are found at any depth; settings, and whatever lies behind a link, only this far down. */
const DEPTH = 3;
const FOLDERS_WORTH_A_CACHE = 100;
const UNREADABLE = [...ABSENT, ...DENIED];

export function textOf(file: string): string {
  try {
    const stats = statSync(file);
    const bytes = stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(file) : Buffer.alloc(0);
    // Windows PowerShell saves UTF-16.
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    // What this user cannot read, the tests and the Cog cannot print either.
    return '';
  }
}

/** The relative path of each folder above a package in its repository. Tests and Cogs can read secrets there too. */
function foldersAbove(root: string): string[] {
  const height = upFrom(root).findIndex((folder) => existsSync(join(folder, '.git')));
  return Array.from({ length: height }, (_, at) => '../'.repeat(at + 1));
}

/** The names in a folder that matter here. They hold for as long as the folder has this signature. */
type Listing = [signature: string, candidates: string[], folders: string[], links: string[]];

function listingOf(folder: string, known?: Listing): Listing {
  const [now, stats] = [Date.now(), statSync(folder)];
  if (known?.[0] === signatureOf(stats)) return known;
  const listing: Listing = [isSettled(stats, now) ? signatureOf(stats) : '', [], [], []];
  const [, candidates, folders, links] = listing;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isDirectory() && CANDIDATE.test(entry.name)) candidates.push(entry.name);
    if (!entry.isFile() && !NOT_THE_PROJECTS.test(entry.name))
      (entry.isDirectory() ? folders : links).push(entry.name);
  }
  return listing;
}

const isShallow = (path: string) => path.replaceAll('../', '').split('/').length <= DEPTH + 1;

/** Only the folders that have changed since the last search are read. Their names are cached, and no content is. */
function pathsIn(root: string): string[] {
  const cache = projectCache<[string, Listing][]>(root, 'folders.json', `${CANDIDATE} ${NOT_THE_PROJECTS}`);
  const known = new Map(cache.stored);
  const listings: [string, Listing][] = [];
  const found: string[] = [];
  // `way` is empty or ends in a slash. A glob takes four times as long over a large tree, and `join` twice.
  const visit = (folder: string, way: string, depth: number, except?: string) => {
    const listing = unless(UNREADABLE, () => listingOf(folder, known.get(way)));
    if (!listing) return;
    listings.push([way, listing]);
    const [, candidates, folders, links] = listing;
    const enter = (name: string, left: number) =>
      left >= 0 && name !== except && visit(`${folder}/${name}`, `${way}${name}/`, left);
    for (const name of candidates) found.push(way + name);
    for (const name of folders) enter(name, depth - 1);
    for (const name of links) enter(name, Math.min(depth, DEPTH) - 1);
  };
  visit(root, '', Infinity);
  for (const way of foldersAbove(root))
    visit(join(root, way), way, Infinity, basename(join(root, way.slice(3))));
  if (listings.length >= FOLDERS_WORTH_A_CACHE && listings.some(([way, one]) => one !== known.get(way)))
    cache.save(listings);
  return found.filter(
    (path) => isSecretFile(path) || isLocalSettings(path) || (SETTINGS.test(path) && isShallow(path)),
  );
}

let latest: { root: string; run: string; paths: string[] } | undefined;

/** The search walks the tree, so a run makes it once. */
function pathsFor(root: string, run?: string): string[] {
  const paths = latest?.root === root && latest.run === run ? latest.paths : pathsIn(root);
  if (run !== undefined) latest = { root, run, paths };
  return paths;
}

/** A project's files of secrets and of settings. */
export const filesWithSecrets = (root: string, run?: string) =>
  pathsFor(root, run).map((path) => ({ path, text: textOf(join(root, path)) }));

/** Its files of secrets whose values are not known. */
export const oversizedSecretFiles = (root: string, run?: string) =>
  pathsFor(root, run).filter(
    (path) => isSecretFile(path) && (reachedAt(join(root, path))?.size ?? 0) > MAX_BYTES,
  );
