import type { Command } from 'commander';
import { Refusal } from '../../core/faults';
import { MAX_PATCH_MB, dryRun } from '../../core/patch/dry-run';
import { projectRoot } from '../../core/spec/root';
import type { FileEdit } from '../../core/workspace/types';
import { plain, print, printJson } from '../output';
import { readInput } from '../read-input';

const HELP = `
The file may hold search/replace blocks, unified diffs or whole files, with prose around them.
Paths are from the project's root. If any part does not apply exactly, nothing is written.

Examples:
  gatehouse apply fix.patch --dry-run
  gatehouse apply reply.md
  git diff main feature | gatehouse apply -`;

export function register(program: Command): void {
  program
    .command('apply')
    .description('apply a patch exactly and entirely, or not at all')
    .argument('<file>', 'the patch; - for standard input')
    .option('--dry-run', 'say what would change, and write nothing')
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(apply);
}

async function apply(file: string, options: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const root = projectRoot(process.cwd());
  // Nothing vouches for the end of a file, as a stop reason does for a reply.
  const result = await dryRun(root, await readInput(file, MAX_PATCH_MB), { complete: false });
  if (result.kind === 'refused') throw new Refusal(`Nothing was applied. ${result.reason}`);
  if (result.kind === 'no_patch') {
    throw new Refusal(`${file} holds no search/replace block, unified diff or whole file.`);
  }
  const undo = result.edits.length === 0 ? undefined : await write(root, result.edits, file, options.dryRun);
  const files = result.edits.map((edit) => ({ path: edit.path, change: changeOf(edit) }));
  if (options.json) return printJson({ applied: undo !== undefined, files, undo });

  for (const { path, change } of files) print(`${change.padEnd(8)} ${plain(path)}`);
  if (undo !== undefined) print(`To undo: gatehouse undo ${undo}`);
  else print(files.length === 0 ? 'The patch changes nothing.' : 'The patch applies. Nothing was written.');
}

function changeOf({ bytes, expected }: FileEdit): string {
  if (bytes === null) return 'deleted';
  return expected === null ? 'added' : 'modified';
}

async function write(
  root: string,
  edits: FileEdit[],
  file: string,
  isDryRun = false,
): Promise<string | undefined> {
  const { openWorkspace } = await import('../../core/workspace/workspace');
  const workspace = await openWorkspace(root);
  if (isDryRun) return workspace.checkWrite(edits).then(() => undefined);
  return workspace.write(edits, `applying ${file === '-' ? 'a patch' : file}`);
}
