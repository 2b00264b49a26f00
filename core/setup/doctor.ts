import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { missingKey } from '../cogs/keys';
import type { CogHost } from '../cogs/types';
import { messageOf } from '../faults';
import { activeGates } from '../gates/active';
import { availability } from '../guards/availability';
import { unlistedHosts } from '../guards/built-in/data-source-authorization';
import { unwritable } from '../guards/built-in/permission';
import { missingFrames } from '../guards/built-in/required-frame';
import { firstProgram } from '../guards/shell-words';
import { stateHome } from '../home';
import { hookFindings } from '../hooks/doctor';
import { loadProject } from '../settings/load';
import { SETTINGS_FILE } from '../settings/root';
import type { CogSettings, Settings } from '../settings/schema';
import { detectTestCommand } from '../testing/detect';
import { isOnPath } from './detect-cogs';

type Project = ReturnType<typeof loadProject>;

export interface Finding {
  /** False where a run cannot work until it is mended. */
  ok: boolean | 'warning';
  title: string;
  advice?: string;
}

function finding(title: string, problem: string | undefined, severity: Finding['ok'] = false): Finding {
  return problem ? { ok: severity, title, advice: problem } : { ok: true, title };
}

function missingProgram(root: string, command: string): string | undefined {
  const program = firstProgram(command);
  if (program === undefined || isOnPath(program)) return undefined;
  if (statSync(resolve(root, program), { throwIfNoEntry: false })?.isFile()) return undefined;
  return `\`${program}\` was not found. Install it, put it on PATH, or change the command in ${SETTINGS_FILE}.`;
}

function folders(root: string): Finding[] {
  let state = stateHome();
  while (!existsSync(state) && dirname(state) !== state) state = dirname(state);
  const problem = statSync(state).isDirectory() ? unwritable(state) : `${state} is not a folder.`;
  return [
    finding(`Project: ${root}`, unwritable(root)),
    finding(
      `Checkpoints and records: ${stateHome()}`,
      problem && `${problem} Set GATEHOUSE_HOME to another folder.`,
    ),
    finding('git', isOnPath('git') ? undefined : 'Install git and put it on PATH.'),
  ];
}

function files({ root, diagnostics }: Project): Finding[] {
  if (diagnostics.every(({ severity }) => severity === 'info')) {
    const absent = !existsSync(resolve(root, SETTINGS_FILE));
    return [
      finding(
        'Settings and specs',
        absent ? `There is no ${SETTINGS_FILE}. \`gatehouse init\` writes one.` : undefined,
        'warning',
      ),
    ];
  }
  return diagnostics
    .filter(({ severity }) => severity !== 'info')
    .map(({ file, line, severity, message }) =>
      finding(`${file}:${line}`, message, severity === 'warning' && severity),
    );
}

function commands({ root, settings }: Project): Finding[] {
  const test = settings.test ?? detectTestCommand(root);
  return [
    test
      ? finding(`Tests: ${test}`, missingProgram(root, test))
      : finding('Tests', `No test command was detected. Set \`test\` in ${SETTINGS_FILE}.`),
    ...(settings.setup ? [finding(`Setup: ${settings.setup}`, missingProgram(root, settings.setup))] : []),
  ];
}

async function cogFinding(root: string, cog: CogSettings, host: CogHost): Promise<Finding> {
  const command = cog.command ?? cog.acp;
  const title = `Cog ${cog.id}: ${command ?? cog.model ?? cog.api}`;
  if (command) return finding(title, missingProgram(root, command));
  if (cog.api !== 'vscode') return finding(title, await missingKey(cog, host));
  return finding(
    title,
    host.editorModel ? undefined : 'Only runs started in the editor can use it.',
    'warning',
  );
}

async function cogs(root: string, settings: Settings, host: CogHost): Promise<Finding[]> {
  if (settings.cogs.length === 0) {
    return [
      finding(
        'Cogs',
        `There is no Cog to do the work. List a model or an agent under \`cogs\` in ${SETTINGS_FILE}.`,
      ),
    ];
  }
  return [
    ...(await Promise.all(settings.cogs.map((cog) => cogFinding(root, cog, host)))),
    ...unlistedHosts(settings).map((problem) => finding('Hosts', problem)),
    ...missingFrames(root, settings.frames).map((problem) => finding('Frames', problem)),
  ];
}

function gates({ root, settings, catalogue }: Project): Finding[] {
  try {
    const active = activeGates(settings, catalogue);
    const idle = active.guards.flatMap((guard) => {
      const available = availability(guard, settings);
      const command = settings.guards[guard.id]?.run;
      const problem = available.runs === false ? available.reason : command && missingProgram(root, command);
      return problem ? [finding(`Guard ${guard.id} will be skipped`, problem, 'warning')] : [];
    });
    return [finding(`Gates: ${active.gates.map(({ id }) => id).join(', ') || 'none'}`, undefined), ...idle];
  } catch (error) {
    return [finding('Gates', messageOf(error))];
  }
}

/** What a run needs, and how to mend what is missing. No command of the project is run and nothing is contacted. */
export async function examine(root: string, host: CogHost): Promise<Finding[]> {
  const project = loadProject(root);
  const basics = [...folders(root), ...files(project), ...(await hookFindings(root))];
  // Files with errors are read as their defaults, and advice about those would mislead.
  if (project.diagnostics.some(({ severity }) => severity === 'error')) return basics;
  return [...basics, ...commands(project), ...(await cogs(root, project.settings, host)), ...gates(project)];
}
