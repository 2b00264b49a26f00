// Edits during a turn that could not be added to its start. If the agent then writes over them, no undo brings them back.
import { quote } from 'shell-quote';
import { asText } from '../change/change';
import { isManifest, isTestOutput } from '../testing/paths';
import { hasLetterOrDigit } from '../text';
import type { FileVersion, Workspace } from '../workspace/types';
import type { Turn } from './conversation';

/** The lines that an edit added to a file, and a checkpoint that holds them. */
interface Edit {
  path: string;
  lines: string[];
  holder: string;
}

/** A line for each file that has lost all that such an edit added, with the command that brings it back. */
export async function overwrittenLines(workspace: Workspace, { start, watch }: Turn): Promise<string[]> {
  const { doubts = [], contested = [], seen = start } = watch ?? {};
  const linesOf = async (version?: FileVersion) =>
    new Set(
      version
        ? asText(await workspace.content(version))
            .trim()
            .split(/\s*\n\s*/)
        : [],
    );
  const isIn = ({ lines }: Edit, text: Set<string>) => lines.some((line) => text.has(line));
  let edits: Edit[] = [];
  for (const { from, to } of doubts) {
    if (!(await workspace.has(from)) || !(await workspace.has(to))) continue;
    const changes = await workspace.changes(from, to);
    // A manifest that changes along with its lockfile is a package manager's work.
    const isInstall = changes.filter(({ path }) => isManifest(path)).length > 1;
    for (const { path, before, after } of changes) {
      if (!before || !contested.includes(path) || isTestOutput(path)) continue;
      const [old, now] = [await linesOf(before), await linesOf(after)];
      // What a later change of unknown author has replaced was not lost to the agent.
      edits = edits.filter((edit) => edit.path !== path || !isIn(edit, old) || isIn(edit, now));
      const atStart = await linesOf(await workspace.version(start, path));
      const lines = [...now].filter((line) => hasLetterOrDigit(line) && !old.has(line) && !atStart.has(line));
      if (lines.length > 0 && !(isInstall && isManifest(path))) edits.push({ path, lines, holder: to });
    }
  }
  const lost = new Map<string, string>();
  for (const edit of edits)
    if (!isIn(edit, await linesOf(await workspace.version(seen, edit.path))))
      lost.set(edit.path, edit.holder);
  return [...lost].map(
    ([path, id]) =>
      `Gatehouse: this turn wrote over an edit of ${path} that may be yours. In ${workspace.root}, \`gatehouse checkpoint restore ${id} ${quote([path])}\` brings that version back.`,
  );
}
