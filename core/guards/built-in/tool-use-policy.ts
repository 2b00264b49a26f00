import { posix } from 'node:path';
import type { Change, FileInChange } from '../../change/change';
import { matcherOf } from '../../change/globs';
import { followLinks } from '../../change/links';
import { altersHooks, isHookSettings } from '../../agents/tampering';
import { folded, writtenFrom } from '../../places';
import { SETTINGS_FILE, SETTINGS_NAMES } from '../../spec/root';
import { ALL_KINDS, KINDS } from '../../spec/layout';
import { changedScripts, commandParts } from '../command-parts';
import type { GuardContext } from '../context';
import { type GuardFinding, type GuardResult, resultOf } from '../result';

const CI_FILES = [
  '.{github,gitea,forgejo}/{workflows,actions}',
  '.{ci,circleci,buildkite,woodpecker,teamcity,azure-pipelines,gitlab/ci}',
  '{.gitlab-ci,.travis,.drone,.woodpecker,.cirrus,.appveyor,appveyor,azure-pipelines,bitbucket-pipelines}.{yml,yaml}',
  'Jenkinsfile',
];
const HOOKS = ['.husky', '.githooks', '.pre-commit-config.yaml', '{,.}lefthook.{yml,yaml}'];
/** Source files that a Guard's command is given are not protected: they are what the Cog is to change. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|h|cc|cpp|hpp|css|html|vue)$/;

type Matcher = (file: FileInChange) => boolean;

/** These paths, and where they lead if they are links. With `folders`, also what is in them. */
async function among(
  root: string,
  { before }: Change,
  paths: string[],
  { folders = false } = {},
): Promise<Matcher> {
  const fromRoot = (path: string) => writtenFrom(root, path);
  const given = paths.map(fromRoot);
  const targets = await Promise.all(given.map((path) => followLinks(before, path)));
  const names = [...new Set([...given, ...targets.map(fromRoot)].map(folded))];
  return ({ path }) =>
    names.some((name) => folded(path) === name || (folders && folded(path).startsWith(`${name}/`)));
}

async function protectedFiles({ root, settings }: GuardContext, change: Change): Promise<GuardFinding[]> {
  const commands = Object.values(settings.guards).map(({ run }) => run);
  const bound = await commandParts(root, commands, change.before.read);
  const catalogue = ALL_KINDS.map((kind) => `${settings.specs}/${KINDS[kind].folder}`);
  const named = [...bound.programs, ...[...bound.operands].filter((path) => !SOURCE.test(path))];
  const isCi = matcherOf(CI_FILES.map((glob) => `/${glob}`));
  const rules: [Matcher, why: string][] = [
    [({ path }) => posix.basename(folded(path)) === SETTINGS_FILE, 'it holds the settings of runs'],
    [
      await among(root, change, [...SETTINGS_NAMES, ...catalogue], { folders: true }),
      'it is part of the Gates and their settings',
    ],
    [(file) => isCi(file) || isCi({ path: file.fromTop }), 'it is a CI file'],
    [matcherOf(HOOKS), "it sets up git's hooks"],
    [await among(root, change, named), "a Guard's command names it"],
    [matcherOf(settings.protect), '`protect` in gatehouse.yaml covers it'],
  ];
  const found: GuardFinding[] = [];
  for (const file of change.files) {
    const { path } = file;
    const why = rules.find(([matches]) => matches(file))?.[1];
    const scripts = bound.packageScripts.get(path);
    if (why) found.push({ path, message: `is protected: ${why}.` });
    else if (
      isHookSettings(path) &&
      altersHooks(await change.text(file.before), await change.text(file.after))
    )
      found.push({ path, message: 'must keep the hooks that call Gatehouse as they are, and switched on.' });
    if (why || !scripts) continue;
    for (const name of changedScripts(scripts, await change.text(file.before), await change.text(file.after)))
      found.push({ path, message: `must keep its script \`${name}\`: a Guard runs it.` });
  }
  return found;
}

/** The change stays off protected paths, and off git's hooks and config. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const problems = [
    ...context.gitTampering.map(
      (path) => `${path} must not be changed: it is among git's hooks and config. It has been put back.`,
    ),
    ...(context.change ? await protectedFiles(context, context.change) : []),
  ];
  return resultOf(problems, { tool_violation: problems.length > 0 });
}
