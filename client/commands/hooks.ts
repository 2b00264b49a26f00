import { commands, window } from 'vscode';
import { Refusal } from '../../core/faults';
import { listText } from '../../core/text';
import { showDiffs } from '../documents/diffs';
import { confirm, notify } from '../messages';
import type { Target } from '../target';
import { Dismissed, answered, type Commands, type Gatehouse } from './command';
import { pickProject } from './pick';

async function pickAgents(
  title: string,
  agents: { id: string; name: string; file: string; picked: boolean }[],
) {
  const items = agents.map(({ id, name, file, picked }) => ({ id, label: name, description: file, picked }));
  const chosen = await answered(
    window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true }),
  );
  if (chosen.length === 0) throw new Dismissed();
  return chosen.map(({ id }) => id);
}

/** Gives what the user must still do about PATH. */
async function provideCommand({ cliScript }: Gatehouse): Promise<string[]> {
  const question = 'The hooks call `gatehouse`, which is not on PATH. Add it?';
  const detail = `A small script, ${cliScript.file}, will start the copy in this extension.`;
  if (!cliScript.isWritten && !(await confirm(question, detail, 'Add the Command'))) throw new Dismissed();
  cliScript.write();
  return cliScript.isOnUsersPath
    ? []
    : [
        `New terminals here find \`gatehouse\`. For agents started elsewhere, put ${cliScript.folder} on PATH.`,
      ];
}

async function installHooks(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const { host } = gatehouse.projects;
  const { agents, hasCommand } = await host.overviewOfHooks(root);
  const ids = await pickAgents(
    'Whose turns should the Gates judge?',
    agents.map((agent) => ({ ...agent, picked: agent.atHand })),
  );
  const aboutPath = hasCommand ? [] : await provideCommand(gatehouse);
  const advice = (await host.installHooks(root, ids)).map((each) => `${each.name}: ${each.advice}`);
  // With a button, the whole text is shown.
  notify('info', ['The hooks are installed.', ...aboutPath, ...advice].join(' '), {
    'Show Agent Turns': () => commands.executeCommand('gatehouse.turns.focus'),
  });
}

async function removeHooks(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const { host } = gatehouse.projects;
  const installed = (await host.overviewOfHooks(root)).agents.filter((agent) => agent.installed);
  if (installed.length === 0) throw new Refusal('This project has no hooks of Gatehouse.');
  const ids = await pickAgents(
    'Remove the hooks of which agents?',
    installed.map((agent) => ({ ...agent, picked: true })),
  );
  const names = (await host.removeHooks(root, ids)).map(({ name }) => name);
  notify('info', `Removed the hooks of ${listText(names, names.length)}.`);
}

export const hookCommands: Commands = {
  installHooks,
  removeHooks,

  async 'turn.openDiff'({ projects }, { root, checkpoint, later, text = 'Turn' }) {
    if (!root || !checkpoint) return;
    const changes = await projects.host.changesBetween(root, checkpoint, later);
    await showDiffs({ root, left: checkpoint, right: later, title: text }, changes);
  },

  async 'turn.keep'({ projects }, { root, run }) {
    if (root && run) await projects.host.keepTurn(root, run);
  },
};
