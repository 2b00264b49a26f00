import type { Command } from 'commander';
import { AGENTS } from '../../core/agents/registry';
import { NOT_ON_PATH } from '../../core/hooks/doctor';
import { installHooks, removeHooks } from '../../core/hooks/install';
import { listConversations } from '../../core/hooks/overview';
import { turnLabel } from '../../core/hooks/words';
import { GLYPHS, ageText } from '../../core/report/words';
import { isOnPath } from '../../core/process/on-path';
import { joined } from '../../core/text';
import { gatedHere, here, type JsonOption, subcommand } from '../command';
import { colour, plain, print, printJson } from '../output';

const HELP = `
With the hooks, each prompt takes a checkpoint, and each turn's end is judged by the tests and the Gates.

Examples:
  gatehouse hooks install
  gatehouse hooks remove codex
  gatehouse hooks turns`;

export function register(program: Command): void {
  const hooks = program
    .command('hooks')
    .description('put the Gates and a whole-tree undo inside your own agent')
    .addHelpText('after', HELP);
  const names = AGENTS.map(({ id }) => id).join(', ');

  subcommand(hooks, 'install', "write the project's hook settings")
    .argument('[agents...]', `any of ${names}; by default those at hand`)
    .action(install);
  subcommand(hooks, 'remove', 'take the hooks out again')
    .argument('[agents...]', `any of ${names}; by default all`)
    .action(remove);
  subcommand(hooks, 'turns', "list the agents' conversations, with each turn's verdict").action(turns);
}

function install(names: string[], { json }: JsonOption): void {
  const agents = installHooks(here(), names);
  const warnings = isOnPath('gatehouse') ? [] : [NOT_ON_PATH];
  if (json) return printJson({ agents, warnings });
  for (const { name, file, changed, advice } of agents)
    print(`${colour.bold(name)}: ${changed ? 'wrote' : 'already in'} ${file}\n    ${advice}`);
  for (const warning of warnings) print(colour.yellow(warning));
  print('\nCommit the settings to share them. `gatehouse doctor` says when each hook last fired.');
}

function remove(names: string[], { json }: JsonOption): void {
  const agents = removeHooks(here(), names);
  if (json) return printJson({ agents });
  if (agents.length === 0) print('This project has no hooks of Gatehouse.');
  for (const { name, file, changed } of agents)
    print(`${colour.bold(name)}: ${changed ? 'removed from' : 'none in'} ${file}`);
}

async function turns({ json }: JsonOption): Promise<void> {
  const conversations = await listConversations(await gatedHere());
  if (json) return printJson({ conversations });
  if (conversations.length === 0) print('No turn is recorded. `gatehouse hooks install` sets that up.');
  for (const conversation of conversations) {
    print(colour.bold(conversation.name));
    for (const turn of conversation.turns) {
      const { word, mark } = turnLabel(turn);
      const undo = turn.point && !turn.undone && `undo point ${turn.point}`;
      print(`  ${GLYPHS[mark]} ${turn.number}. ${plain(turn.title)}`);
      print(`    ${colour.dim(joined(word, ageText(turn.began), turn.run && `run ${turn.run}`, undo))}`);
      if (turn.strays) print(plain(turn.strays).replace(/^/gm, '    '));
    }
  }
}
