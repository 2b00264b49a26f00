import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { repositoryOf } from '../git/repository';
import { projectHome } from '../home';

type Entry = { link: string } | { bytes: Buffer; mode: number } | { folder: true };
type Entries = Map<string, Entry>;

interface Places {
  files: string[];
  /** Folders that hold nothing but hooks. */
  hookFolders: string[];
  /** `core.hooksPath`, which may hold other files too. */
  chosenHooks?: string;
}

const HOOK_NAME =
  /^(?:(?:pre|post|prepare|commit|applypatch|push|proc|reference|sendemail|fsmonitor|p4)-[a-z-]+|update)$/;

/** Asked of git itself and not through core/git, whose hardening overrides this very setting. */
async function configuredPaths(top: string): Promise<{ hooks?: string; includes: string[] }> {
  const args = [
    'config',
    '-z',
    '--show-origin',
    '--type=path',
    '--get-regexp',
    '^(core.hookspath|include.*path)$',
  ];
  // git exits with 1 when nothing matches.
  const { stdout } = await promisify(execFile)('git', args, { cwd: top }).catch(() => ({ stdout: '' }));
  const found: { hooks?: string; includes: string[] } = { includes: [] };
  for (const [, origin = '', key, value = ''] of stdout.matchAll(/file:([^\0]*)\0([^\n]*)\n([^\0]*)\0/g)) {
    if (key === 'core.hookspath') found.hooks = resolve(top, value);
    else found.includes.push(resolve(top, dirname(origin), value));
  }
  return found;
}

function namesIn(folder: string): string[] {
  return fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
}

/** A git folder, and those of its submodules, whose names may have slashes. */
function withSubmodules(gitDir: string): string[] {
  const search = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => {
      const path = join(folder, name);
      return fs.existsSync(join(path, 'HEAD')) ? withSubmodules(path) : search(path);
    });
  return [gitDir, ...search(join(gitDir, 'modules'))];
}

async function placesOf(root: string): Promise<Places | undefined> {
  const repository = await repositoryOf(root);
  if (!repository) return undefined;
  const { top, gitDir, commonDir } = repository;
  const { hooks, includes } = await configuredPaths(top);
  const gitDirs = withSubmodules(commonDir);
  const files = [
    ...gitDirs.map((folder) => join(folder, 'config')),
    ...['config.worktree', 'commondir'].map((name) => join(gitDir, name)),
    ...['attributes', 'exclude'].map((name) => join(commonDir, 'info', name)),
    ...includes,
    // In a linked worktree this is a file, which says where the rest is.
    join(top, '.git'),
  ];
  return { files, hookFolders: gitDirs.map((folder) => join(folder, 'hooks')), chosenHooks: hooks };
}

function readEntry(path: string): Entry | undefined {
  if (namesIn(dirname(path)).length === 0) return undefined;
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stat?.isSymbolicLink()) return { link: fs.readlinkSync(path) };
  if (stat?.isDirectory()) return { folder: true };
  return stat?.isFile() ? { bytes: fs.readFileSync(path), mode: stat.mode & 0o777 } : undefined;
}

/** Parents come before what is in them. A link is followed once, since writing through it changes the hook. */
function readAll({ files, hookFolders, chosenHooks }: Places): Entries {
  const entries: Entries = new Map();
  const add = (path: string, descend: boolean): void => {
    const entry = entries.has(path) ? undefined : readEntry(path);
    if (!entry) return;
    entries.set(path, entry);
    if ('link' in entry) add(resolve(dirname(path), entry.link), false);
    else if (descend) for (const name of namesIn(path)) add(join(path, name), true);
  };
  for (const file of files) add(file, false);
  for (const folder of hookFolders) add(folder, true);
  for (const folder of chosenHooks ? [...hookFolders, chosenHooks] : hookFolders) {
    for (const name of namesIn(folder)) if (HOOK_NAME.test(name)) add(join(folder, name), false);
  }
  return entries;
}

/** Editors and `git push -u` note things under `[branch …]` at any moment, and none of it runs a command. */
function essence(path: string, entry: Entry | undefined): unknown {
  if (!entry || !('bytes' in entry) || !path.endsWith('config')) return entry;
  return entry.bytes
    .toString('latin1')
    .replace(/^\[branch "[^"\]\\\n]*"\]\r?\n(?:\t[\w-]+ = [^\\\r\n]*\r?\n)*(?=\[|$(?![^]))/gm, '');
}

function putBack(path: string, entry: Entry | undefined): void {
  const present = readEntry(path);
  if (present && !(entry && 'bytes' in entry && 'bytes' in present)) fs.rmSync(path, { recursive: true });
  if (!entry) return;
  fs.mkdirSync('folder' in entry ? path : dirname(path), { recursive: true });
  if ('link' in entry) fs.symlinkSync(entry.link, path);
  if ('bytes' in entry) writeFileAtomic.sync(path, entry.bytes, { mode: entry.mode });
}

function keepDisplaced(root: string, paths: string[], entries: Entries): void {
  const parent = join(projectHome(root), 'displaced');
  fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = fs.mkdtempSync(join(parent, `${new Date().toISOString().replaceAll(':', '')}-`));
  for (const path of paths) {
    const entry = entries.get(path);
    if (!entry || 'folder' in entry) continue;
    const copy = join(folder, nameOf(root, path).replaceAll(':', ''));
    fs.mkdirSync(dirname(copy), { recursive: true });
    fs.writeFileSync(copy, 'link' in entry ? entry.link : entry.bytes);
  }
}

function nameOf(root: string, path: string): string {
  const inside = relative(root, path);
  return (inside.startsWith('..') || isAbsolute(inside) ? path : inside).replaceAll('\\', '/');
}

/**
 * Notes git's hooks and config, which checkpoints do not hold. The returned function puts them back as they were
 * and names the files that had changed; their displaced bytes are kept under `displaced/` in the state folder.
 */
export async function watchGitSetup(root: string): Promise<() => Promise<string[]>> {
  const places = await placesOf(root);
  if (!places) return () => Promise.resolve([]);
  const before = readAll(places);
  return () => {
    const now = readAll(places);
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (path) => !isDeepStrictEqual(essence(path, before.get(path)), essence(path, now.get(path))),
    );
    if (changed.length > 0) keepDisplaced(root, changed, now);
    for (const path of changed) putBack(path, before.get(path));
    return Promise.resolve(changed.map((path) => nameOf(root, path)));
  };
}
