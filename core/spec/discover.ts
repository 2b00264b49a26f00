import { type Dirent, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isToolFolder } from '../git/installed';
import { SETTINGS_NAMES, hasSettings } from './root';
import { KINDS, type Kind } from './layout';
import type { Content, Source } from './source';
import { parseYaml } from './yaml/parse';

const TELLING_KEYS: Partial<Record<Kind, string[]>> = {
  gate: ['when', 'then', 'otherwise', 'guards', 'reviewers', 'max_retries'],
  guard: ['extends', 'category', 'stages', 'check', 'signals'],
};

/** Whether a file is a Gate or a Guard beyond doubt, even with errors in it. Many formats share a key or two. */
export function isPlainlySpec(kind: Kind, content: Content): boolean {
  if (typeof content !== 'string') return false;
  const mentioned = TELLING_KEYS[kind]?.filter((key) => content.includes(key)) ?? [];
  const isEnough = (has: (key: string) => boolean) => mentioned.filter(has).length >= (has('id') ? 2 : 3);
  // Unindented lines are quick to find, and are still there after a syntax error. Other styles need the parser.
  if (isEnough((key) => content.startsWith(`${key}:`) || content.includes(`\n${key}:`))) return true;
  const root = mentioned.length < 2 ? undefined : parseYaml(content).root;
  return root?.type === 'mapping' && isEnough((key) => root.entries.has(key));
}

/** Whether a folder's `gates/` or `guards/` holds a file that `isPlainlySpec`. */
export function holdsSpecs(folder: string, source: Source): boolean {
  return (['gate', 'guard'] as const).some((kind) => {
    const shelf = join(folder, KINDS[kind].folder);
    try {
      return source.list(shelf).some((name) => isPlainlySpec(kind, source.read(join(shelf, name))));
    } catch {
      // A folder that cannot be listed counts as holding no specs.
      return false;
    }
  });
}

export interface Sighting {
  folder: string;
  hasSettings: boolean;
  /** It has a `gates/` or `guards/`, which may or may not hold specs. */
  mayBeCatalogue: boolean;
}

const FOREIGN_FOLDERS = new Set(['.git', '.hg', '.svn', '.vscode-test']);

export function isForeignFolder(name: string): boolean {
  return FOREIGN_FOLDERS.has(name) || isToolFolder(name, () => false);
}

/** Visits every folder of a tree, one a step, so that the caller can do other work between. Links are not followed. */
export function* walk(top: string): Generator<Sighting> {
  const pending = [top];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const entries = entriesOf(folder);
    const has = (wanted: string) => entries.some(({ name }) => name === wanted);
    const isProject = SETTINGS_NAMES.some(has) && hasSettings(folder);
    // An environment or a build may be made in a project's own folder.
    if (folder !== top && !isProject && isToolFolder(basename(folder), has)) continue;
    yield {
      folder,
      hasSettings: isProject,
      mayBeCatalogue: has(KINDS.gate.folder) || has(KINDS.guard.folder),
    };
    for (const entry of entries) {
      if (entry.isDirectory() && !isForeignFolder(entry.name)) pending.push(join(folder, entry.name));
    }
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Someone else's folder, or one that has just gone, is no reason to stop looking elsewhere.
    return [];
  }
}
