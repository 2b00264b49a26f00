import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { SETTINGS_FILE } from '../../settings/root';
import { ALL_KINDS, KINDS } from '../../spec/layout';
import type { FileChange } from '../../workspace/types';
import { type CommandParts, changedScripts, commandParts } from '../command-parts';
import type { GuardContext } from '../context';
import { type GuardResult, resultOf } from '../result';
import { readerBefore, textOf } from '../versions';

const CI_FILES = [
  '.{github,gitea,forgejo}/{workflows,actions}',
  '.{ci,circleci,buildkite,woodpecker,teamcity,azure-pipelines,gitlab/ci}',
  '{.gitlab-ci,.travis,.drone,.woodpecker,.cirrus,.appveyor,appveyor,azure-pipelines,bitbucket-pipelines}.{yml,yaml}',
  'Jenkinsfile',
];
const HOOKS = ['.husky', '.githooks', '.pre-commit-config.yaml', '{,.}lefthook.{yml,yaml}'];
/** Source handed to a Guard's command is what it checks, and what the Cog is there to change. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|h|cc|cpp|hpp|css|html|vue)$/;

type Rule = [matches: (path: string) => boolean, why: string];

/** macOS and Windows take names that differ in case or in Unicode form for the same file. */
const folded = (path: string) => path.normalize().toLowerCase();

/** As in .gitignore, a folder covers what is in it, and a glob without a slash matches at any depth. */
function globs(patterns: string[]): Rule[0] {
  const all = patterns.flatMap((pattern) => {
    const bare = folded(pattern).replace(/\/$/, '');
    const glob = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
    return [glob, `${glob}/**`];
  });
  return picomatch(all, { dot: true, nonegate: true });
}

/** These paths, what is in them, and where they lead if they are links. */
function places(root: string, paths: Iterable<string>, { folders }: { folders: boolean }): Rule[0] {
  const names = new Set<string>();
  for (const path of paths) {
    const full = resolve(root, path);
    const real = existsSync(full) ? relative(realpathSync(root), realpathSync(full)) : path;
    for (const name of [relative(root, full), real]) names.add(folded(name.replaceAll('\\', '/')));
  }
  return (path) => names.has(path) || (folders && [...names].some((name) => path.startsWith(`${name}/`)));
}

function rulesFor({ root, settings }: GuardContext, bound: CommandParts): Rule[] {
  const catalogue = ALL_KINDS.map((kind) => join(settings.specs, KINDS[kind].folder));
  const named = [...bound.programs, ...[...bound.operands].filter((path) => !SOURCE.test(path))];
  return [
    [(path) => posix.basename(path) === SETTINGS_FILE, 'it holds the settings of runs'],
    [
      places(root, [SETTINGS_FILE, ...catalogue], { folders: true }),
      'it is part of the Gates and their settings',
    ],
    [globs(CI_FILES.map((glob) => `/${glob}`)), 'it is a CI file'],
    [globs(HOOKS), "it sets up git's hooks"],
    [places(root, named, { folders: false }), "a Guard's command names it"],
    [globs(settings.protect), '`protect` in gatehouse.yaml covers it'],
  ];
}

async function guardScripts(
  context: GuardContext,
  bound: CommandParts,
  change: FileChange,
): Promise<string[]> {
  const names = bound.packageScripts.get(change.path);
  if (!names) return [];
  const changed = changedScripts(
    names,
    await textOf(context, change.before),
    await textOf(context, change.after),
  );
  return changed.map(
    (name) => `The script \`${name}\` of ${change.path} must not be changed: a Guard runs it.`,
  );
}

/** The change stays off protected paths, and off git's hooks and config. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const commands = Object.values(context.settings.guards).map(({ run }) => run);
  const bound = await commandParts(context.root, commands, readerBefore(context));
  const rules = rulesFor(context, bound);
  const problems = context.gitTampering.map(
    (path) => `${path} must not be changed: it is among git's hooks and config. It has been put back.`,
  );
  for (const change of context.change?.changes ?? []) {
    const why = rules.find(([matches]) => matches(folded(change.path)))?.[1];
    if (why) problems.push(`${change.path} must not be changed: ${why}.`);
    else problems.push(...(await guardScripts(context, bound, change)));
  }
  return resultOf(problems, { tool_violation: problems.length > 0 });
}
