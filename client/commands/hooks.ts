import { Refusal } from '../../core/faults';
import { listText } from '../../core/text';
import { showDiffs } from '../documents/diffs';
import type { Gatehouse } from '../gatehouse';
import type { AgentOverview } from '../host/hooks';
import { confirm, notify, onClick } from '../messages';
import type { Target } from '../target';
import { Dismissed, type Commands } from './command';
import { pickProject, chooseMany } from './pick';

async function pickAgents(title: string, agents: AgentOverview[], preselected: 'atHand' | 'installed') {
  const choices = agents.map((agent) => ({
    label: agent.name,
    description: agent.file,
    picked: agent[preselected],
    value: agent.id,
  }));
  const ids = await chooseMany(title, choices);
  if (ids.length === 0) throw new Dismissed();
  return ids;
}

/** Offers to write the `gatehouse` script, and returns any advice about PATH. */
async function provideCommand({ cliScript }: Gatehouse): Promise<string[]> {
  const question = 'The hooks call `gatehouse`, which is not on PATH. Add it?';
  const detail = `A small script, ${cliScript.file}, will start the copy in this extension.`;
  if (!cliScript.isWritten && !(await confirm(question, detail, 'Add the Command'))) throw new Dismissed();
  cliScript.write();
  const advice = `New terminals here find \`gatehouse\`. For agents started elsewhere, put ${cliScript.folder} on PATH.`;
  return cliScript.isOnUsersPath ? [] : [advice];
}

async function installHooks(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const { host } = gatehouse.projects;
  const { agents, hasCommand } = await host.overviewOfHooks(root);
  const ids = await pickAgents('Whose turns should the Gates judge?', agents, 'atHand');
  const aboutPath = hasCommand ? [] : await provideCommand(gatehouse);
  const advice = (await host.installHooks(root, ids)).map((each) => `${each.name}: ${each.advice}`);
  // VS Code shows a long notification whole only if it has a button.
  notify('info', ['The hooks are installed.', ...aboutPath, ...advice].join(' '), {
    'Show Agent Turns': onClick('turns.focus'),
  });
}

async function removeHooks(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const { host } = gatehouse.projects;
  const installed = (await host.overviewOfHooks(root)).agents.filter((agent) => agent.installed);
  if (installed.length === 0) throw new Refusal('This project has no hooks of Gatehouse.');
  const ids = await pickAgents('Remove the hooks of which agents?', installed, 'installed');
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
