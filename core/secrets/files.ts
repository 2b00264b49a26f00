// The files in which a project keeps its secrets.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { isSecretFile } from './secret-file';

const MAX_BYTES = 1024 * 1024;
const SETTINGS =
  /(?:^|\/)(?:(?:\w+[._])?(?:settings|config|secrets?|credentials)|application|appsettings|(?:docker-)?compose)(?:[._-]\w+)?\.(?:py|[cm]?[jt]s|rb|php|json|ya?ml|toml|ini|properties)$|\.tfvars$/;
const CANDIDATES =
  '{.env*,*.env,.dev.vars*,.*rc,.yarnrc.yml,.pgpass,*.tfvars,*{secret,credentials,settings,config,compose,service?account,serviceAccount}*,.git-credentials,application*}';
const NOT_THE_PROJECTS = ['**/{node_modules,.git,.venv,venv,site-packages,vendor,target,.cache}/**'];

function textOf(file: string): string {
  try {
    const bytes = statSync(file).size > MAX_BYTES ? Buffer.alloc(0) : readFileSync(file);
    // Windows PowerShell saves UTF-16.
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    // What this user cannot read, the tests and the Cog cannot print either.
    return '';
  }
}

/** The way up from a package to each folder above it in its repository, where loaders look for `.env` too. */
function foldersAbove(root: string): string[] {
  const ways: string[] = [];
  for (let folder = root; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    ways.push('../'.repeat(ways.length + 1));
  }
  return ways;
}

function pathsIn(root: string): string[] {
  const options = { dot: true, expandDirectories: false, ignore: NOT_THE_PROJECTS };
  return [
    ...globSync(`**/${CANDIDATES}`, { ...options, cwd: root, deep: 3 }),
    ...foldersAbove(root).flatMap((way) =>
      globSync(CANDIDATES, { ...options, cwd: join(root, way), deep: 0 }).map((name) => way + name),
    ),
  ].filter((path) => isSecretFile(path) || SETTINGS.test(path));
}

let latest: { root: string; run: string; paths: string[] } | undefined;

/** A project's files of secrets and of settings. The search walks the tree, so a run makes it once. */
export function filesWithSecrets(root: string, run?: string): { path: string; text: string }[] {
  const paths = latest?.root === root && latest.run === run ? latest.paths : pathsIn(root);
  if (run !== undefined) latest = { root, run, paths };
  return paths.map((path) => ({ path, text: textOf(join(root, path)) }));
}
