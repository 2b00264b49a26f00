// The packages of a workspace of npm, Yarn, pnpm or Bun.
import { join, posix } from 'node:path';
import { textIn } from '../disk';
import { nameOf, parentOf } from '../git/names';
import { listAt, parseJson, textAt } from '../json';
import { tablesAt, type Dependency } from './dependency';

export interface Member {
  name: string;
  /** From the repository's top. */
  folder: string;
  needs: Dependency[];
}

const manifestIn = (top: string, folder: string) =>
  parseJson(textIn(join(top, folder, 'package.json')).trimStart());

async function patternsIn(top: string, root: string): Promise<unknown[]> {
  const [manifest, pnpm] = [manifestIn(top, root), textIn(join(top, root, 'pnpm-workspace.yaml'))];
  if (!pnpm) return [...listAt(manifest, 'workspaces'), ...listAt(manifest, 'workspaces', 'packages')];
  try {
    return listAt((await import('yaml')).parse(pnpm), 'packages');
  } catch {
    return [];
  }
}

export function memberAt(top: string, folder: string): Member {
  const manifest = manifestIn(top, folder);
  const needs = tablesAt(manifest, ['dependencies', 'devDependencies', 'optionalDependencies']);
  return { name: textAt(manifest, 'name') || nameOf(folder), folder, needs };
}

/** Undefined if the folder `root` declares no workspace. */
export async function membersOf(top: string, root: string): Promise<Member[] | undefined> {
  const patterns = (await patternsIn(top, root)).filter((pattern) => typeof pattern === 'string');
  if (patterns.length === 0) return undefined;
  const manifests = (await import('tinyglobby')).globSync(
    patterns.map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`),
    { cwd: join(top, root), ignore: '**/node_modules/**', expandDirectories: false },
  );
  const inside = manifests.map((path) => posix.join(root, path)).filter((path) => !path.startsWith('../'));
  return inside.sort().map((path) => memberAt(top, parentOf(path)));
}
