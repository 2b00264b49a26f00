import { dirname, isAbsolute, relative, sep } from 'node:path';
import { workspace } from 'vscode';
import { SETTINGS_NAMES, projectRoot } from '../../core/spec/root';

const MOST_NESTED = 50;

/** The project of each workspace folder. Found at once, without a search. */
export function folderRoots(): string[] {
  const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === 'file') ?? [];
  return [...new Set(folders.map(({ uri }) => projectRoot(uri.fsPath)))];
}

/** Projects further down, as in a monorepo. */
export async function nestedRoots(): Promise<string[]> {
  const files = await workspace.findFiles(
    `*/**/{${SETTINGS_NAMES.join(',')}}`,
    '**/{node_modules,.*}/**',
    MOST_NESTED,
  );
  return [...new Set(files.map((file) => dirname(file.fsPath)))].sort();
}

/** A file's path as the core writes it, or nothing for a file outside the project. */
export function pathIn(root: string, file: string): string | undefined {
  const path = relative(root, file);
  const parts = path.split(sep);
  return parts[0] === '..' || isAbsolute(path) ? undefined : parts.join('/');
}
