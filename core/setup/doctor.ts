import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { mayBill } from '../cogs/cost';
import type { CogHost } from '../cogs/types';
import { messageOf } from '../faults';
import { activeGates } from '../gates/active';
import { askGit } from '../git/command';
import { nearestTop } from '../git/repository';
import { availability } from '../guards/availability';
import { unlistedHosts } from '../guards/built-in/data-source-authorization';
import { unwritable } from '../guards/built-in/permission';
import { missingFrames } from '../guards/built-in/required-frame';
import { stateHome } from '../home';
import { hookFindings } from '../hooks/doctor';
import { upFrom } from '../places';
import { loadProject } from '../settings/load';
import { SETTINGS_FILE } from '../spec/root';
import type { CogSettings, Settings } from '../spec/settings';
import { overrides, type Catalogue } from '../spec/catalogue';
import { KINDS } from '../spec/layout';
import { detectTestCommand } from '../testing/detect';
import { cogFinding } from './check-cog';
import { problemWith } from './check-command';
import { finding, type Finding } from './finding';

type Project = ReturnType<typeof loadProject>;

function folders(root: string): Finding[] {
  const state = upFrom(stateHome()).find(existsSync) ?? stateHome();
  const problem = statSync(state).isDirectory() ? unwritable(state) : `${state} is not a folder.`;
  const advice = problem && `${problem} Set GATEHOUSE_HOME to another folder.`;
  return [
    finding(`Project: ${root}`, unwritable(root)),
    finding(`Checkpoints and records: ${stateHome()}`, advice),
  ];
}

function files({ root, diagnostics }: Project): Finding[] {
  const problems = diagnostics.filter(({ severity }) => severity !== 'info');
  if (problems.length > 0)
    return problems.map(({ file, line, severity, message }) =>
      finding(`${file}:${line}`, message, severity === 'warning' && severity),
    );
  const absent = !existsSync(resolve(root, SETTINGS_FILE));
  const advice = absent && `There is no ${SETTINGS_FILE}. \`gatehouse init\` writes one.`;
  return [finding('Settings and specs', advice, 'warning')];
}

/** Git's own words say how to mend a repository that it refuses, as it does one that another user owns. */
async function git(root: string): Promise<Finding> {
  if (nearestTop(root) === undefined) return finding('No repository, so git is not needed');
  const refusal = await askGit(root, 'rev-parse', '--git-dir').then(() => '', messageOf);
  return finding('git, and its repository', refusal.trim());
}

async function commandFinding(root: string, name: string, command: string, unchecked: string) {
  const found = finding(`${name}: ${command}`, await problemWith(command, root));
  return found.ok ? { ...found, unchecked } : found;
}

async function commands({ root, settings }: Project): Promise<Finding[]> {
  const test = settings.test ?? detectTestCommand(root);
  return [
    test
      ? await commandFinding(root, 'Tests', test, 'whether they run, and what they import')
      : finding('Tests', `No test command was detected. Set \`test\` in ${SETTINGS_FILE}.`),
    ...(settings.setup ? [await commandFinding(root, 'Setup', settings.setup, 'whether it succeeds')] : []),
  ];
}

function unpriced({ cogs, limits }: Settings): Finding[] {
  const advice =
    'Unless it reports its cost, `limits.cost_usd` ends the run after its first call. Give it a `price`, with zeros if it is free.';
  return cogs
    .filter((cog) => limits.cost_usd !== undefined && !cog.price && mayBill(cog))
    .map(({ id }) => finding(`Cog ${id} has no price`, advice, 'warning'));
}

async function workers(root: string, settings: Settings, host: CogHost): Promise<Finding[]> {
  // With none listed, a run in the editor takes the editor's model.
  const fallback: CogSettings[] = host.editorModel ? [{ id: 'editor', api: 'vscode' }] : [];
  const listed = settings.cogs.length > 0 ? settings.cogs : fallback;
  const none = `There is no Cog to do the work. List a model or an agent under \`cogs\` in ${SETTINGS_FILE}.`;
  if (listed.length === 0) return [finding('Cogs', none)];
  return [
    ...(await Promise.all(listed.map((cog) => cogFinding(root, cog, settings, host)))),
    ...unpriced(settings),
    ...unlistedHosts(settings).map((problem) => finding('Hosts', problem)),
    ...missingFrames(root, settings.frames).map((problem) => finding('Frames', problem)),
  ];
}

function overridden(catalogue: Catalogue): Finding[] {
  return (['gate', 'guard'] as const).flatMap((kind) =>
    [...catalogue[`${kind}s`].keys()].flatMap((id) => {
      const title = `${KINDS[kind].title} ${id} overrides the built-in one`;
      const advice = `Delete ${catalogue.fileOf(kind, id)} to have that back.`;
      return overrides(catalogue, kind, id) ? finding(title, advice, 'warning') : [];
    }),
  );
}

async function gates({ root, settings, catalogue }: Project): Promise<Finding[]> {
  try {
    const active = activeGates(settings, catalogue);
    const idle = await Promise.all(
      active.guards.map(async (guard) => {
        const available = availability(guard, settings);
        const command = settings.guards[guard.id]?.run;
        const problem =
          available.runs === false ? available.reason : command && (await problemWith(command, root));
        return problem ? [finding(`Guard ${guard.id} will be skipped`, problem, 'warning')] : [];
      }),
    );
    const names = active.gates.map(({ id }) => id).join(', ');
    return [finding(`Gates: ${names || 'none'}`), ...overridden(catalogue), ...idle.flat()];
  } catch (error) {
    return [finding('Gates', messageOf(error))];
  }
}

/** What a run needs, and how to mend what is missing. The project's commands are not run, and no model is prompted. */
export async function examine(root: string, host: CogHost): Promise<Finding[]> {
  const project = loadProject(root);
  const basics = [...folders(root), await git(root), ...files(project), ...(await hookFindings(root))];
  // Files with errors are read as their defaults, and advice about those would mislead.
  if (project.diagnostics.some(({ severity }) => severity === 'error')) return basics;
  const rest = await Promise.all([commands(project), workers(root, project.settings, host), gates(project)]);
  return [...basics, ...rest.flat()];
}
