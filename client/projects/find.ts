import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { workspace } from 'vscode';
import { SETTINGS_FILE, projectRoot } from '../../core/settings/root';

const MOST_NESTED = 50;

export function hasSettings(root: string): boolean {
  return existsSync(join(root, SETTINGS_FILE));
}

/** The project of each workspace folder. Found at once, without a search. */
export function folderRoots(): string[] {
  const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === 'file') ?? [];
  return [...new Set(folders.map(({ uri }) => projectRoot(uri.fsPath)))];
}

/** Projects further down, as in a monorepo. */
export async function nestedRoots(): Promise<string[]> {
  const files = await workspace.findFiles(`*/**/${SETTINGS_FILE}`, '**/{node_modules,.*}/**', MOST_NESTED);
  return files.map((file) => dirname(file.fsPath)).sort();
}

/** A file's path as the core writes it, or nothing for a file outside the project. */
export function pathIn(root: string, file: string): string | undefined {
  const path = relative(root, file);
  const parts = path.split(sep);
  return parts[0] === '..' || isAbsolute(path) ? undefined : parts.join('/');
}
