// Which project a folder belongs to, and which tests a change has, when no gatehouse.yaml says so.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isCode } from '../change/role';
import { ancestorsOf } from '../git/names';
import { namesIn } from '../disk';
import { findProgram, missingIn, startsOf } from '../process/needs';
import { once, oncePer } from '../remember';
import { detectTestCommand } from '../testing/detect';
import { isPeripheral, isManifest, isTestFile } from '../testing/paths';
import { sitesFor } from '../testing/site-packages';

interface Project {
  /** From the repository's top, with a slash at its end, or empty. */
  prefix: string;
  command?: string;
}

const MAY_RUN_PYTHON = /py|tox|nox|make/;
/** Quotes keep any other character from a POSIX shell and from cmd. */
const UNQUOTABLE = /["$`\\%!\r\n]/;

const RUNNER = /pytest|manage\.py|tox|nox|cargo|go test|mvn|gradle|ctest|deno/;

const folderOf = (path: string) => path.replace(/[^/]+$/, '');

/** Finds the innermost folder on the way down to a prefix that has tests of its own, or else the top. */
export function projectsIn(top: string): (prefix: string) => Project {
  const projectAt: (prefix: string) => Project = oncePer((prefix) =>
    prefix === ''
      ? { prefix, command: detectTestCommand(top) }
      : projectWithin(projectAt(prefix.replace(/[^/]+\/$/, '')), top, prefix),
  );
  return projectAt;
}

function projectWithin(outer: Project, top: string, prefix: string): Project {
  const folder = join(top, prefix);
  const command = detectTestCommand(folder);
  if (!command) return outer;
  // Any folder with a Python test in it looks like a project.
  const isLoose = command.endsWith('pytest') && !namesIn(folder).some(isManifest);
  const isPart =
    isTestFile(`${prefix.slice(outer.prefix.length)}a`) ||
    (isLoose && MAY_RUN_PYTHON.test(outer.command ?? ''));
  return outer.command && isPart ? outer : { prefix, command };
}

/** The outermost projects that these files are in. */
function projectsOf(top: string, fromTop: string[]): Project[] {
  const folders = new Set(fromTop.map(folderOf));
  const found = [...new Set([...folders].sort().map(projectsIn(top)))].filter(({ command }) => command);
  return found.filter(
    ({ prefix }) => !found.some((outer) => outer.prefix !== prefix && prefix.startsWith(outer.prefix)),
  );
}

/** The tests in a project that its own command leaves out: those of another language, or of a Go module within. */
function leftOutOf(top: string, own: Project, fromTop: string[]): Project[] {
  const commandAt = oncePer((file: string) =>
    detectTestCommand(join(top, folderOf(file)), { forFile: file }),
  );
  const modules = own.command?.split(' ') ?? [];
  const ownWords = once(() =>
    startsOf(own.command ?? '', { cwd: join(top, own.prefix), env: {} })
      .flatMap(({ words }) => words)
      .join(' '),
  );
  const kinds = new Set(fromTop.filter(isCode).map((path) => `${folderOf(path)}a${posix.extname(path)}`));
  return [...kinds].sort().flatMap((file) => {
    const name = posix.basename(file);
    const within = ancestorsOf(file.slice(own.prefix.length)).map((way) => `${way}/`);
    const ways = ['', ...within].filter((way) => !isTestFile(`${way}a`) && !isPeripheral(way));
    const hasTests = (way: string) => commandAt(own.prefix + way + name);
    const way = name === 'a.go' ? ways.findLast(hasTests) : ways.find(hasTests);
    const command = way === undefined ? undefined : hasTests(way);
    const isRun = (way === '' && command === own.command) || modules.includes(`./${way}...`);
    // A Makefile may run any language's tests, but seldom those that CMake builds.
    const mayBeRun = own.command === 'make test' && !command?.startsWith('cmake');
    const runner = name === 'a.go' && way ? undefined : RUNNER.exec(command ?? '')?.[0];
    const isInScript = runner !== undefined && ownWords().includes(runner);
    return command && !isRun && !mayBeRun && !isInScript ? { prefix: own.prefix + way, command } : [];
  });
}

function canStart(top: string, { prefix, command = '' }: Project): boolean {
  const place = { cwd: join(top, prefix), env: process.env };
  if (missingIn(command, place).some(({ first }) => first)) return false;
  if (!/^\S+ -m pytest$/.test(command)) return true;
  const isInstalled = sitesFor(place.cwd, command, place.env).some((site) =>
    existsSync(join(site, 'pytest')),
  );
  return isInstalled || (command.startsWith('python') && findProgram('pytest', place) !== undefined);
}

/**
 * A project's detected test command, then the others that these changed files have, and last those of the packages
 * with these manifests. `unrun` tells of the changed files' tests that cannot start, and `unrunDependents` of the rest.
 */
export function withOtherProjects(
  top: string,
  own: Project,
  fromTop: string[],
  dependents: string[] = [],
): { test?: string; unrun: string[]; unrunDependents: string[] } {
  const isOwn = (path: string) => !!own.command && path.startsWith(own.prefix);
  const outside = (paths: string[]) =>
    projectsOf(
      top,
      paths.filter((path) => !isOwn(path)),
    );
  const changed = [...leftOutOf(top, own, fromTop.filter(isOwn)), ...outside(fromTop)];
  const modules = dependents.flatMap((path) =>
    isOwn(path) && path.endsWith('go.mod') ? `${folderOf(path)}a.go` : [],
  );
  const steps = [own.command];
  const [unrun, unrunDependents]: [string[], string[]] = [[], []];
  const seen = new Set<string>();
  let at = own.prefix;
  for (const other of [...changed, ...leftOutOf(top, own, modules), ...outside(dependents)]) {
    const { prefix, command } = other;
    if (UNQUOTABLE.test(prefix) || seen.has(`${prefix} ${command}`)) continue;
    seen.add(`${prefix} ${command}`);
    if (!canStart(top, other)) {
      const text = `The tests in ${prefix || './'} were not run: \`${command}\` cannot start here.`;
      (changed.includes(other) ? unrun : unrunDependents).push(text);
      continue;
    }
    if (prefix !== at) steps.push(`cd "${posix.relative(`/${at}`, `/${prefix}`)}"`);
    steps.push(command);
    at = prefix;
  }
  return { test: steps.filter(Boolean).join(' && ') || undefined, unrun, unrunDependents };
}
