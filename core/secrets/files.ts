// The files in which a project keeps its secrets.
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ABSENT, DENIED, unless } from '../disk';
import { isSecretFile } from './secret-file';

const MAX_BYTES = 1024 * 1024;
const SETTINGS =
  /(?:^|\/)(?:(?:\w+[._])?(?:settings|config|secrets?|credentials)|application|appsettings|(?:docker-)?compose)(?:[._-]\w+)?\.(?:py|[cm]?[jt]s|rb|php|json|ya?ml|toml|ini|properties)$|\.tfvars$/;
/** A quick filter on a file's name, before the slower patterns. */
const CANDIDATE = /^\.|^app|env$|tfvars$|secret|credentials|settings|config|compose|service/;
const NOT_THE_PROJECTS = /^(?:node_modules|\.git|\.?venv|site-packages|vendor|target|\.cache)$/;
/** Files of secrets are found at any depth; settings, and whatever lies behind a link, only this far down. */
const DEPTH = 3;

function textOf(file: string): string {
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
  const ways: string[] = [];
  for (let folder = root; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    ways.push('../'.repeat(ways.length + 1));
  }
  return ways;
}

/** `way` is empty or ends in a slash. A glob takes four times as long over a large tree. */
function candidatesIn(root: string, way: string, depth: number, except?: string): string[] {
  const found: string[] = [];
  const read = () => readdirSync(join(root, way), { withFileTypes: true });
  for (const entry of unless([...ABSENT, ...DENIED], read) ?? []) {
    const { name } = entry;
    if (!entry.isDirectory() && CANDIDATE.test(name)) found.push(way + name);
    if (entry.isFile() || depth === 0 || NOT_THE_PROJECTS.test(name) || join(root, way, name) === except)
      continue;
    const left = entry.isDirectory() ? depth : Math.min(depth, DEPTH);
    found.push(...candidatesIn(root, `${way}${name}/`, left - 1));
  }
  return found;
}

const isShallow = (path: string) => path.replaceAll('../', '').split('/').length <= DEPTH + 1;

function pathsIn(root: string): string[] {
  return [
    ...candidatesIn(root, '', Infinity),
    ...foldersAbove(root).flatMap((way) => candidatesIn(root, way, Infinity, join(root, way.slice(3)))),
  ].filter((path) => isSecretFile(path) || (SETTINGS.test(path) && isShallow(path)));
}

let latest: { root: string; run: string; paths: string[] } | undefined;

/** A project's files of secrets and of settings. The search walks the tree, so a run makes it once. */
export function filesWithSecrets(root: string, run?: string): { path: string; text: string }[] {
  const paths = latest?.root === root && latest.run === run ? latest.paths : pathsIn(root);
  if (run !== undefined) latest = { root, run, paths };
  return paths.map((path) => ({ path, text: textOf(join(root, path)) }));
}
