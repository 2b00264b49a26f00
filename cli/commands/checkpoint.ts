import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isInside, wayFrom } from '../../core/copy/places';
import { pruneCopies } from '../../core/copy/slots';
import { Fault } from '../../core/faults';
import { timeText } from '../../core/report/words';
import { projectRoot } from '../../core/spec/root';
import { countText, listText } from '../../core/text';
import { unsavedFiles } from '../../core/workspace/editor';
import { findCheckpoint, isListed } from '../../core/workspace/find';
import type { Checkpoint, Restored, Workspace } from '../../core/workspace/types';
import { openWorkspace } from '../../core/workspace/workspace';
import { EXIT } from '../exit';
import { colour, plain, print, printJson } from '../output';

interface Flags {
  json?: boolean;
  all?: boolean;
  force?: boolean;
  stat?: boolean;
}

const EXAMPLES = `
Examples:
  gatehouse checkpoint create "before the refactor"
  gatehouse checkpoint diff "before the refactor"
  gatehouse checkpoint restore 3f9a1c2e src/cart.ts

ID is a checkpoint's id, the first four or more letters of one, or its label.`;

export function register(program: Command): void {
  const checkpoint = program
    .command('checkpoint')
    .description('save the state of the project, compare with it, and bring it back')
    .addHelpText('after', EXAMPLES);
  const command = (usage: string, description: string) =>
    checkpoint.command(usage).description(description).option('--json', 'print JSON');

  command('create [label]', 'save the files and the staging area; a label keeps it from being pruned').action(
    create,
  );
  command('list', 'list checkpoints, newest first')
    .option('--all', 'also those taken within runs')
    .action(list);
  command('diff <id> [later]', 'show what has changed since a checkpoint, or between two')
    .option('--stat', 'only name the files')
    .action(diff);
  command(
    'restore <id> [paths...]',
    'bring back a checkpoint, or only these files and folders; it can be undone',
  )
    .option('--force', 'go on although HEAD has moved or the index is locked; no branch moves')
    .action(restore);
  command('rename <id> <label>', 'label a checkpoint, which keeps it from being pruned').action(rename);
  command('delete <id>', 'delete a checkpoint').action(remove);
  command('prune', 'remove old checkpoints, and more while the store is over its quota')
    .option(
      '--all',
      'remove all but labelled ones, recent undos and those of unfinished runs; and idle private copies',
    )
    .action(prune);
}

function open(): Promise<Workspace> {
  return openWorkspace(projectRoot(process.cwd()));
}

async function idOf(workspace: Workspace, name: string): Promise<string> {
  return findCheckpoint(await workspace.list(), name).id;
}

function oneLine(text: string): string {
  return plain(text).replace(/[\n\t]/g, '\ufffd');
}

function printSome(title: string, paths: string[]): void {
  if (paths.length > 0) print(`${title}: ${oneLine(listText(paths, 8))}`);
}

async function create(label: string | undefined, { json }: Flags): Promise<void> {
  const workspace = await open();
  const checkpoint = await workspace.snapshot({ label });
  const uncovered = await workspace.uncovered(checkpoint.id);
  const unsaved = [...unsavedFiles(workspace.root)].sort();
  if (json) return printJson({ ...checkpoint, uncovered, unsaved });
  print(`Saved checkpoint ${colour.bold(checkpoint.id)}.`);
  printSome('Not covered', uncovered);
  printSome("Saved as on disk, without an editor's unsaved changes", unsaved);
}

async function list({ json, all }: Flags): Promise<void> {
  const every = await (await open()).list();
  const checkpoints = all ? every : every.filter(isListed);
  if (json) return printJson({ checkpoints });
  for (const checkpoint of checkpoints) print(rowOf(checkpoint));
  const hidden = every.length - checkpoints.length;
  if (hidden > 0) print(colour.dim(`--all shows ${hidden} more, taken within runs.`));
  if (every.length === 0) print('No checkpoints yet. `gatehouse checkpoint create` saves one.');
}

function rowOf({ id, created, origin, label, run, undoes, takenBack }: Checkpoint): string {
  return [
    colour.bold(id),
    timeText(created),
    origin.padEnd(4),
    oneLine(label),
    run && !undoes && !label.includes(run) ? colour.dim(`run ${oneLine(run)}`) : '',
    takenBack ? colour.dim('(undone)') : '',
  ]
    .filter(Boolean)
    .join('  ');
}

async function diff(name: string, later: string | undefined, { json, stat }: Flags): Promise<void> {
  const workspace = await open();
  const id = await idOf(workspace, name);
  const changes = await (later
    ? workspace.changes(id, await idOf(workspace, later))
    : workspace.changesSince(id));
  const { describeChanges } = await import('../../core/workspace/diff');
  const described = await describeChanges(workspace, changes);
  const files = described.map((file) => ({
    ...file,
    before: undefined,
    after: undefined,
    addedLines: undefined,
  }));
  if (json) return printJson({ files });
  if (described.length === 0) print('No file differs.');
  for (const { kind, path, added, removed, diff: text } of described) {
    if (stat)
      print(`${kind.padEnd(8)}  ${oneLine(path)}  ${colour.green(`+${added}`)} ${colour.red(`-${removed}`)}`);
    else print(plain(text).slice(0, -1).split('\n').map(coloured).join('\n'));
  }
}

function coloured(line: string): string {
  if (/^(diff --git|--- |\+\+\+ )/.test(line)) return colour.bold(line);
  if (line.startsWith('@@')) return colour.cyan(line);
  return line.startsWith('+') ? colour.green(line) : line.startsWith('-') ? colour.red(line) : line;
}

async function restore(name: string, typed: string[], { json, force }: Flags): Promise<void> {
  const workspace = await open();
  const id = await idOf(workspace, name);
  const paths = typed.length > 0 ? typed.map((path) => fromRoot(workspace.root, path)) : undefined;
  const restored = await workspace.restore(id, { paths, force });
  if (restored.unsaved.length > 0 || restored.staging === 'locked') process.exitCode = EXIT.no;
  const { changes, ...rest } = restored;
  if (json) printJson({ id, ...rest, files: changes.map(({ path }) => path) });
  else printRestored(id, restored);
}

function fromRoot(root: string, typed: string): string {
  if (!isInside(root, resolve(typed))) throw new Fault(`${typed} is outside the project, ${root}.`);
  return wayFrom(root, resolve(typed));
}

function printRestored(id: string, { changes, undo, unsaved, spared, left, gone, staging }: Restored): void {
  const removed = changes.filter(({ before }) => !before).map(({ path }) => path);
  const done = `${countText(changes.length - removed.length, 'file')} brought back, ${removed.length} removed`;
  const staged = staging === 'restored' ? ', and the staging area put back' : '';
  print(
    undo ? `Restored checkpoint ${id}: ${done}${staged}.` : `Nothing was restored from checkpoint ${id}.`,
  );
  printSome('Removed', removed);
  printSome('Databases and logs, left as they are unless named and covered whole', spared);
  printSome('New, but not covered, and so left in place', left);
  printSome('Gone, but not covered, and so not brought back', gone);
  printSome('Not restored, because an editor holds unsaved changes', unsaved);
  if (staging === 'locked') print("The staging area was not restored, because git's index.lock exists.");
  if (undo) print(`To undo: ${colour.bold(`gatehouse undo ${undo}`)}`);
}

async function rename(name: string, label: string, { json }: Flags): Promise<void> {
  const workspace = await open();
  const id = await idOf(workspace, name);
  await workspace.rename(id, label);
  if (json) printJson({ id, label });
  else
    print(
      label ? `Checkpoint ${id} is now labelled "${oneLine(label)}".` : `Checkpoint ${id} has no label now.`,
    );
}

async function remove(name: string, { json }: Flags): Promise<void> {
  const workspace = await open();
  const id = await idOf(workspace, name);
  await workspace.remove(id);
  if (json) printJson({ deleted: id });
  else print(`Deleted checkpoint ${id}.`);
}

async function prune({ json, all }: Flags): Promise<void> {
  const workspace = await open();
  const pruned = await workspace.prune({ all });
  pruned.freedBytes += await pruneCopies({ allOf: all ? workspace.root : '' });
  if (json) printJson(pruned);
  else
    print(
      `Removed ${countText(pruned.removed, 'checkpoint')}, and freed ${(pruned.freedBytes / 2 ** 20).toFixed(1)} MB.`,
    );
}
