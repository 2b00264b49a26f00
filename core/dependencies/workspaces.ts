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

async function patternsIn(top: string, root: string): Promise<string[]> {
  const [manifest, pnpm] = [manifestIn(top, root), textIn(join(top, root, 'pnpm-workspace.yaml'))];
  const patterns = pnpm
    ? listAt((await import('yaml')).parseDocument(pnpm).toJS(), 'packages')
    : [...listAt(manifest, 'workspaces'), ...listAt(manifest, 'workspaces', 'packages')];
  return patterns.filter((pattern) => typeof pattern === 'string');
}

export function memberAt(top: string, folder: string): Member {
  const manifest = manifestIn(top, folder);
  const needs = tablesAt(manifest, ['dependencies', 'devDependencies', 'optionalDependencies']);
  return { name: textAt(manifest, 'name') || nameOf(folder), folder, needs };
}

/** Undefined if the folder `root` declares no workspace. */
export async function membersOf(top: string, root: string): Promise<Member[] | undefined> {
  const patterns = await patternsIn(top, root);
  if (patterns.length === 0) return undefined;
  const manifests = (await import('tinyglobby')).globSync(
    patterns.map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`),
    { cwd: join(top, root), ignore: '**/node_modules/**', expandDirectories: false },
  );
  return manifests.sort().map((path) => memberAt(top, parentOf(posix.join(root, path))));
}
