import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { Refusal } from '../../core/faults';
import { listText } from '../../core/text';
import { takeBack } from '../../core/undo/take-back';
import { storeFolder } from '../../core/workspace/store/store';
import { canAsk } from '../ask';
import { gatedHere, here } from '../command';
import { colour, plain, print, printJson } from '../output';

const HELP = `
Only that change is taken back: later edits and later files stay. If a later edit touches the same lines,
nothing is changed. Run it again for the change before.

A change during an agent's command may be your own. In a terminal you are asked; elsewhere it stays.

Examples:
  gatehouse undo
  gatehouse undo 5e7fcd857d`;

export function register(program: Command): void {
  program
    .command('undo')
    .description("take back the latest change that a run handed over, or an agent's latest turn")
    .argument('[run]', 'a run, or an undo point such as `checkpoint restore` and `apply` print')
    .option('--force', 'also take back the changes during a turn or a run that may be yours')
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(undo);
}

/** To keep them is the first choice, so a stray Enter loses nothing. */
async function askWhich(label: string, paths: string[]): Promise<string[]> {
  const { isCancel, multiselect, select } = await import('@clack/prompts');
  const extent = await select({
    message: plain(`During ${label}, you or its commands changed ${listText(paths, 8)}.`),
    options: [
      { value: 'none', label: 'Keep those changes' },
      { value: 'all', label: "Take them back too: they are the agent's" },
      ...(paths.length > 1 ? [{ value: 'some', label: 'Choose files' }] : []),
    ],
  });
  const options = paths.map((path) => ({ value: path, label: plain(path) }));
  const chosen =
    extent === 'some' ? await multiselect({ message: 'Take back which?', options, required: false }) : [];
  if (isCancel(extent) || isCancel(chosen)) throw new Refusal('Nothing was changed.');
  return extent === 'all' ? paths : chosen;
}

async function undo(
  name: string | undefined,
  { json, force }: { json?: boolean; force?: boolean },
): Promise<void> {
  // `apply` and `checkpoint` keep their undo points in the folder that they worked on.
  const root = existsSync(storeFolder(here()).path()) ? here() : await gatedHere();
  const taken = await takeBack(
    root,
    name === undefined ? { latest: 'change', force } : { name, force },
    canAsk(json === true) ? askWhich : undefined,
  );
  if (json) return printJson(taken);
  print(plain(taken.summary));
  for (const { path, change } of taken.files) print(`${change.padEnd(8)} ${plain(path)}`);
  if (taken.staging === 'restored') print('The staging area was put back.');
  for (const note of taken.notes) print(plain(note));
  if (taken.undo) print(`To take this back: ${colour.bold(`gatehouse undo ${taken.undo}`)}`);
}
