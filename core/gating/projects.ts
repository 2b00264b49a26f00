// Which project a folder belongs to when no gatehouse.yaml says so.
import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { namesIn } from '../disk';
import { topOf } from '../git/top';
import { oncePer } from '../remember';
import { hasSettings, projectRoot } from '../spec/root';
import { detectTestCommand } from '../testing/detect';
import { isManifest, isTestFile } from '../testing/paths';
import { runsFolder } from '../track/paths';

interface Project {
  /** From the repository's top, with a slash at its end, or empty. */
  prefix: string;
  command?: string;
}

const MAY_RUN_PYTHON = /py|tox|nox|make/;
/** Quotes keep any other character from a POSIX shell and from cmd. */
const UNQUOTABLE = /["$`\\%!\r\n]/;

/** Finds the innermost folder on the way down to a prefix that has tests of its own, or else the top. */
function projectsIn(top: string): (prefix: string) => Project {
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

/** The root that changes are judged and recorded in. A folder that has runs of its own stays their root. */
export async function gatedRoot(folder: string): Promise<string> {
  const root = projectRoot(folder);
  if (hasSettings(root) || existsSync(join(root, '.git')) || existsSync(runsFolder(root))) return root;
  const { top, prefix } = await topOf(root);
  return prefix ? resolve(top, projectsIn(top)(prefix).prefix) : root;
}

/** A project's test command, and then those of the other projects that these changed files are in. */
export function withOtherProjects(top: string, own: Project, fromTop: string[]): string | undefined {
  const untested = fromTop.filter((path) => !own.command || !path.startsWith(own.prefix));
  if (untested.length === 0) return own.command;
  const folders = new Set(untested.map((path) => path.replace(/[^/]+$/, '')));
  const found = [...folders].sort().map(projectsIn(top));
  const others = found.filter(({ prefix, command }) => command && !UNQUOTABLE.test(prefix));
  const steps = [own.command];
  let at = own.prefix;
  for (const [prefix, command] of new Map(others.map((other) => [other.prefix, other.command]))) {
    if (others.some((outer) => outer.prefix !== prefix && prefix.startsWith(outer.prefix))) continue;
    steps.push(`cd "${posix.relative(`/${at}`, `/${prefix}`) || '.'}"`, command);
    at = prefix;
  }
  return steps.filter(Boolean).join(' && ') || undefined;
}
