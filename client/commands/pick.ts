import { window, workspace, type InputBoxOptions, type QuickPickItem } from 'vscode';
import { Fault, Refusal } from '../../core/faults';
import { statusLabel } from '../../core/report/words';
import type { RunSummary } from '../../core/track/summary';
import type { Gatehouse } from '../gatehouse';
import { pathIn } from '../projects/find';
import type { Project } from '../projects/projects';
import type { Target } from '../target';
import { inert } from '../text';
import { runDescription } from '../views/run-rows';
import { answered } from './command';

export interface Choice<Value> extends Pick<QuickPickItem, 'label' | 'description' | 'detail' | 'picked'> {
  value: Value;
  /** A codicon. */
  icon?: string;
}

/** Asks for a line of text, and gives it trimmed. With `needed`, an empty answer is refused with that message. */
export async function askText(
  title: string,
  prompt: string | undefined,
  { needed, ...options }: InputBoxOptions & { needed?: string | false } = {},
): Promise<string> {
  const validateInput = (text: string) => (needed && !text.trim() ? needed : undefined);
  const box = { title, prompt, ignoreFocusOut: true, validateInput, ...options };
  return (await answered(window.showInputBox(box))).trim();
}

/** Any of a choice's texts may come from outside. */
function itemOf<Value>({ label, description, detail, icon, ...rest }: Choice<Value>) {
  return {
    label: `${icon ? `$(${icon}) ` : ''}${inert(label)}`,
    description: description && inert(description),
    detail: detail && inert(detail),
    ...rest,
  };
}

export async function choose<Value>(
  title: string,
  choices: Choice<Value>[],
  placeHolder?: string,
): Promise<Value> {
  const options = { title: inert(title), placeHolder, matchOnDescription: true, ignoreFocusOut: true };
  return (await answered(window.showQuickPick(choices.map(itemOf), options))).value;
}

export async function chooseMany<Value>(title: string, choices: Choice<Value>[]): Promise<Value[]> {
  const options = { title, canPickMany: true, ignoreFocusOut: true } as const;
  return (await answered(window.showQuickPick(choices.map(itemOf), options))).map(({ value }) => value);
}

/** Does not ask when there is only one. */
export async function chooseOne<Value>(title: string, choices: Choice<Value>[]): Promise<Value> {
  const [only] = choices;
  return only && choices.length === 1 ? only.value : choose(title, choices);
}

async function openProjects({ projects }: Gatehouse, { root }: Target): Promise<Project[]> {
  if (!workspace.isTrusted) throw new Fault('Runs and checkpoints need a trusted workspace.');
  const open = (await projects.list()).filter((project) => root === undefined || project.root === root);
  if (open.length === 0) throw new Fault('Open a folder first.');
  return open;
}

export async function pickProject(gatehouse: Gatehouse, target: Target): Promise<Project> {
  const file = window.activeTextEditor?.document.uri.fsPath ?? '';
  const closeness = ({ root }: Project) => (file && pathIn(root, file) ? root.length : 0);
  const open = (await openProjects(gatehouse, target)).toSorted((a, b) => closeness(b) - closeness(a));
  return chooseOne(
    'Which project?',
    open.map((project) => ({
      label: project.name,
      description: workspace.asRelativePath(project.root),
      icon: 'root-folder',
      value: project,
    })),
  );
}

const MOST_RUNS = 200;

/** The target's run, or else one that fits, of any open project. `none` is the message when there is none. */
export async function pickRun(
  gatehouse: Gatehouse,
  target: Target,
  none = 'That run has expired.',
  fits: (summary: RunSummary) => boolean = () => true,
): Promise<{ project: Project; run: string }> {
  const open = await openProjects(gatehouse, target);
  const choices = open.flatMap((project) =>
    project.runs.summaries
      .filter((summary) => fits(summary) && (target.run ?? summary.run) === summary.run)
      .slice(0, MOST_RUNS)
      .map((summary) => ({
        label: statusLabel(summary).word,
        description: runDescription(summary),
        detail: open.length > 1 ? project.name : undefined,
        value: { project, run: summary.run },
      })),
  );
  if (choices.length === 0) throw new Refusal(none);
  return chooseOne('Which run?', choices);
}
