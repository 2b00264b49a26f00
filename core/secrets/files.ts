// The files in which a project keeps its secrets.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ABSENT, DENIED, isSettled, signatureOf, unless } from '../disk';
import { isInside, reachedAt, realPathOf, upFrom } from '../places';
import { projectCache } from '../project-cache';
import { isLocalSettings, isSecretFile } from './secret-file';

const MAX_BYTES = 1024 * 1024;
const SETTINGS =
  /(?:^|\/)(?:(?:\w+[._])?(?:settings|config|secrets?|credentials)|application|appsettings|(?:docker-)?compose)(?:[._-]\w+)?\.(?:py|[cm]?[jt]s|rb|php|json|ya?ml|toml|ini|properties)$|\.tfvars$/;
/** A quick filter on a file's name, before the slower patterns. */
const CANDIDATE = /^\.|^app|env$|tfvars$|secret|credentials|settings|config|compose|service|^local/;
const NOT_THE_PROJECTS = /^(?:node_modules|\.git|\.?venv|site-packages|vendor|target|\.cache)$/;
/** Files of secrets are found at any depth, and settings this far down. So far, every folder behind a link is read. */
const DEPTH = 3;
/** How many names are read further behind links, which may lead to a huge tree. A folder takes as long as 50. */
const MOST_NAMES_FAR_BEHIND_LINKS = 100_000;
const NAMES_A_FOLDER = 50;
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
type Listing = [signature: string, candidates: string[], folders: string[], links: string[], size: number];

function listingOf(folder: string, known?: Listing): Listing {
  const [now, stats] = [Date.now(), statSync(folder)];
  if (known?.[0] === signatureOf(stats)) return known;
  const entries = readdirSync(folder, { withFileTypes: true });
  const listing: Listing = [isSettled(stats, now) ? signatureOf(stats) : '', [], [], [], entries.length];
  const [, candidates, folders, links] = listing;
  for (const entry of entries) {
    if (!entry.isDirectory() && CANDIDATE.test(entry.name)) candidates.push(entry.name);
    if (!entry.isFile() && !NOT_THE_PROJECTS.test(entry.name))
      (entry.isDirectory() ? folders : links).push(entry.name);
  }
  return listing;
}

const isShallow = (path: string) => path.replaceAll('../', '').split('/').length <= DEPTH + 1;

/** `way` leads to it from the project's root, and is empty or ends in a slash. */
type Folder = [folder: string, way: string];

/**
 * Reads the folders far behind each link, nearest first, while the allowance lasts. The links take turns, so that a
 * huge tree does not keep a small one unread. `visit` adds to their queues, and a queue that is left was not finished.
 */
function readFar(
  top: string,
  queues: Map<string, Folder[]>,
  visit: (at: Folder, link: string) => number,
): void {
  const seen = new Set<string>();
  for (let left = MOST_NAMES_FAR_BEHIND_LINKS; left > 0 && queues.size > 0;) {
    for (const [link, queue] of queues) {
      const [folder = top, way = ''] = queue.shift() ?? [];
      const real = realPathOf(folder);
      // Links may form a loop, or lead back to what has been read as the project's own.
      if (!seen.has(real) && !isInside(top, real)) left -= NAMES_A_FOLDER + visit([real, way], link);
      seen.add(real);
      if (queue.length === 0) queues.delete(link);
    }
  }
}

interface Search {
  paths: string[];
  /** The links behind which some folders were not read. */
  unfinished: string[];
}

/** Only the folders that have changed since the last search are read. Their names are cached, and no content is. */
function searchIn(root: string): Search {
  const cache = projectCache<[string, Listing][]>(root, 'folders.json', `2 ${CANDIDATE} ${NOT_THE_PROJECTS}`);
  const known = new Map(cache.stored);
  const listings: [string, Listing][] = [];
  const found: string[] = [];
  const far = new Map<string, Folder[]>();
  // A glob takes four times as long over a large tree, and `join` twice.
  const visit = ([folder, way]: Folder, depth: number, link?: string, except?: string): number => {
    const listing = unless(UNREADABLE, () => listingOf(folder, known.get(way)));
    if (!listing) return 0;
    listings.push([way, listing]);
    const [, candidates, folders, links, size] = listing;
    const enter = (name: string, left: number, through?: string) => {
      if (name === except) return;
      const inner: Folder = [`${folder}/${name}`, `${way}${name}/`];
      if (left >= 0 || through === undefined) visit(inner, left, through);
      else if (!far.get(through)?.push(inner)) far.set(through, [inner]);
    };
    for (const name of candidates) found.push(way + name);
    for (const name of folders) enter(name, depth - 1, link);
    for (const name of links) enter(name, Math.min(depth, DEPTH) - 1, link ?? way + name);
    return size;
  };
  const above = foldersAbove(root);
  visit([root, ''], Infinity);
  for (const way of above)
    visit([join(root, way), way], Infinity, undefined, basename(join(root, way.slice(3))));
  readFar(realPathOf(join(root, above.at(-1) ?? '')), far, (at, link) => visit(at, 0, link));
  if (listings.length >= FOLDERS_WORTH_A_CACHE && listings.some(([way, one]) => one !== known.get(way)))
    cache.save(listings);
  const paths = found.filter(
    (path) => isSecretFile(path) || isLocalSettings(path) || (SETTINGS.test(path) && isShallow(path)),
  );
  return { paths, unfinished: [...far.keys()] };
}

let latest: { root: string; run: string; search: Search } | undefined;

/** The search walks the tree, so a run makes it once. */
function searchFor(root: string, run?: string): Search {
  const search = latest?.root === root && latest.run === run ? latest.search : searchIn(root);
  if (run !== undefined) latest = { root, run, search };
  return search;
}

/** A project's files of secrets and of settings. */
export const filesWithSecrets = (root: string, run?: string) =>
  searchFor(root, run).paths.map((path) => ({ path, text: textOf(join(root, path)) }));

/** Its files of secrets, and its links to folders that may hold some, that are too large for their values to be known. */
export function unreadForSecrets(root: string, run?: string): string[] {
  const { paths, unfinished } = searchFor(root, run);
  const isOversized = (path: string) => (reachedAt(join(root, path))?.size ?? 0) > MAX_BYTES;
  return [...paths.filter(isSecretFile).filter(isOversized), ...unfinished];
}
