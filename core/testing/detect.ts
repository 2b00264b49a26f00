import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { namesIn } from '../disk';
import { textOf } from './targets';
import { isOnPath } from '../process/on-path';

interface Folder {
  has: (path: string) => boolean;
  /** Empty when there is no such file or folder. */
  read: (path: string) => string;
  list: (path: string) => string[];
}

const onWindows = process.platform === 'win32';
const JAVASCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const JVM = /\.(?:java|kts?|scala|groovy)$/;

/** The first that answers wins. Each command goes on past a failure, so that no test is hidden by another. */
const DETECTORS: [tests: RegExp | undefined, detect: (folder: Folder) => string | undefined][] = [
  [JAVASCRIPT, packageScript],
  [/\.rs$/, cargo],
  [/\.go$/, go],
  [JVM, (folder) => (folder.has('pom.xml') ? `${wrapperOr(folder, 'mvnw', 'mvn')} -B -fae test` : undefined)],
  [JVM, gradle],
  [JAVASCRIPT, ({ has }) => (has('deno.json') || has('deno.jsonc') ? 'deno test' : undefined)],
  [/\.py$/, python],
  [undefined, make],
  [/\.py$/, (folder) => toxOrNox(folder, () => true)],
  [/\.[ch](?:c|pp|xx)?$/, cmake],
];

/**
 * `instead` gives files in place of those on the disk: their text, or `undefined` for none. With `forFile`, only a
 * runner for the language of that file will do.
 */
export function detectTestCommand(
  root: string,
  { instead = new Map(), forFile }: { instead?: Map<string, string | undefined>; forFile?: string } = {},
): string | undefined {
  // One listing answers for most of the files that are asked about. Windows and macOS ignore their case.
  const names = namesIn(root);
  const listed = new Set(['.', ...names.map((name) => name.toLowerCase())]);
  const mayHave = (path: string) => listed.has(path.replace(/[\\/].*/, '').toLowerCase());
  const folder: Folder = {
    has: (path) =>
      instead.has(path) ? instead.get(path) !== undefined : mayHave(path) && existsSync(join(root, path)),
    read: (path) =>
      instead.has(path) ? (instead.get(path) ?? '') : mayHave(path) ? textOf(join(root, path)) : '',
    list: (path) => (path === '.' ? names : mayHave(path) ? namesIn(join(root, path)) : []),
  };
  for (const [tests, detect] of DETECTORS) {
    const command = (forFile === undefined || tests?.test(forFile)) && detect(folder);
    if (command) return command;
  }
  return undefined;
}

/** The scripts of a package.json. The parser gets past a byte order mark, as npm does. */
export function scriptsOf(packageJson: string): Record<string, unknown> {
  return (parse(packageJson) as { scripts?: Record<string, unknown> } | undefined)?.scripts ?? {};
}

function packageScript({ has, read }: Folder): string | undefined {
  const script = scriptsOf(read('package.json')).test;
  if (typeof script !== 'string' || !script.trim() || script.includes('no test specified')) return undefined;
  if (has('pnpm-lock.yaml') && isOnPath('pnpm')) return 'pnpm test';
  if (has('yarn.lock') && isOnPath('yarn')) return 'yarn test';
  if ((has('bun.lock') || has('bun.lockb')) && isOnPath('bun')) return 'bun run test';
  return 'npm test';
}

/** Where the workspace's root is a package too, Cargo would test only that one. */
function cargo({ has, read }: Folder): string | undefined {
  if (!has('Cargo.toml')) return undefined;
  const manifest = read('Cargo.toml');
  const wantsAll = /^\s*\[workspace\b/m.test(manifest) && !/^\s*default-members\b/m.test(manifest);
  return `cargo test${wantsAll ? ' --workspace' : ''} --no-fail-fast`;
}

/** `./...` stops at the other modules of a workspace. */
function go({ has, read }: Folder): string | undefined {
  const uses =
    read('go.work')
      .replace(/\/\/.*/g, '')
      .match(/^\s*use\b\s*(?:\([^)]*|.*)/gm) ?? [];
  const listed = uses.flatMap((use) => use.split(/[\s("]+/).filter((word) => /^[\w./-]+$/.test(word)));
  const modules = ['.', ...listed]
    .map((folder) => posix.join(folder, '.'))
    .filter((folder) => !/^(?:\.\.|\/)/.test(folder) && has(posix.join(folder, 'go.mod')));
  const patterns = new Set(modules.map((folder) => `./${posix.join(folder, '...')}`));
  return patterns.size > 0 ? `go test ${[...patterns].join(' ')}` : undefined;
}

function gradle(folder: Folder): string | undefined {
  if (!folder.has('build.gradle') && !folder.has('build.gradle.kts')) return undefined;
  return `${wrapperOr(folder, 'gradlew', 'gradle')} test --continue`;
}

function make({ read }: Folder): string | undefined {
  return /^test\s*:(?!=)/m.test(read('Makefile')) ? 'make test' : undefined;
}

function cmake({ read }: Folder): string | undefined {
  const lists = read('CMakeLists.txt');
  const hasTests =
    /^\s*project\s*\(/im.test(lists) && /^\s*(?:enable_testing|include\s*\(\s*CTest)/im.test(lists);
  return hasTests && isOnPath('cmake')
    ? 'cmake -B build && cmake --build build && ctest --test-dir build -C Debug --output-on-failure'
    : undefined;
}

function python(folder: Folder): string | undefined {
  const { has, read, list } = folder;
  const configured =
    ['pytest.ini', 'pytest.toml', 'conftest.py'].some(has) ||
    ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((file) => read(file).includes('pytest'));
  const inFolders = ['tests', 'test'].flatMap(list);
  const names = [...list('.'), ...inFolders];
  const isPackage = ['pyproject.toml', 'setup.py', 'requirements.txt'].some(has);
  const hasTests =
    names.some((name) => /^(test_.*|.*_test|conftest)\.py$/.test(name)) ||
    (isPackage &&
      inFolders.some((name) => !/^[._]/.test(name)) &&
      !inFolders.some((name) => JAVASCRIPT.test(name)));
  if (!configured && !hasTests && !has('manage.py') && !toxOrNox(folder, () => true)) return undefined;
  const own = interpreter(has);
  if (!configured && has('manage.py')) return `${own} manage.py test`;
  const lacksPytest = has(own) && !list(dirname(own)).some((name) => name.startsWith('pytest'));
  if (!configured && lacksPytest && make(folder)) return undefined;
  const usesSystemPython = /^python3?$/.test(own) && !process.env.VIRTUAL_ENV;
  return (
    (usesSystemPython && toxOrNox(folder, isOnPath)) ||
    (configured || hasTests ? `${own} -m pytest` : undefined)
  );
}

/** With no environment of its own, a project that uses tox or nox has its packages only in theirs. */
function toxOrNox({ has, read }: Folder, isAtHand: typeof isOnPath): string | undefined {
  const usesTox = /^\[(?:tox|tox:tox|tool\.tox|testenv)\b/m.test(
    ['tox.ini', 'setup.cfg', 'pyproject.toml'].map(read).join('\n'),
  );
  if ((usesTox || has('tox.toml')) && isAtHand('tox')) return 'tox -e py';
  if (!has('noxfile.py') || !isAtHand('nox')) return undefined;
  const session = /^def (tests?)\(/m.exec(read('noxfile.py'))?.[1];
  return `nox --reuse-existing-virtualenvs${session ? ` -s ${session}` : ''}`;
}

/** The project's own environment comes before the system's Python. */
function interpreter(has: Folder['has']): string {
  const inside = onWindows ? 'Scripts\\python.exe' : 'bin/python';
  const own = ['.venv', 'venv'].map((folder) => join(folder, inside)).find(has);
  if (own) return own;
  if (has('uv.lock') && isOnPath('uv')) return 'uv run python';
  if (has('poetry.lock') && isOnPath('poetry')) return 'poetry run python';
  return onWindows || !isOnPath('python3') ? 'python' : 'python3';
}

function wrapperOr({ has }: Folder, wrapper: string, program: string): string {
  if (!has(wrapper)) return program;
  return onWindows ? `.\\${wrapper}` : `./${wrapper}`;
}
