// Edits during a turn that could not be added to its start. If the agent then writes over them, no undo brings them back.
import { quote } from 'shell-quote';
import { asText } from '../change/change';
import { isTestOutput } from '../testing/paths';
import type { FileVersion, Workspace } from '../workspace/types';
import type { TurnOf } from './conversation';

/** A line for each file that has lost all that such an edit added, with the command that brings it back. */
export async function overwrittenLines(
  workspace: Workspace,
  { conversation, turn }: TurnOf,
): Promise<string[]> {
  const { doubts = [], contested = [], seen = turn.start } = turn.watch ?? {};
  const linesOf = async (version?: FileVersion) =>
    version ? asText(await workspace.content(version)).split(/\s*\n\s*/) : [];
  const holders = new Map<string, string>();
  for (const { from, to } of doubts) {
    if (!(await workspace.has(from)) || !(await workspace.has(to))) continue;
    for (const { path, before, after } of await workspace.changes(from, to)) {
      if (!before || !contested.includes(path) || isTestOutput(path)) continue;
      const last = await workspace.version(seen, path);
      // What a later change of unknown author has replaced was not lost to the agent.
      if (last?.hash === after?.hash) {
        holders.delete(path);
        continue;
      }
      const [old, left] = [new Set(await linesOf(before)), new Set(await linesOf(last))];
      const added = (await linesOf(after)).filter((line) => /[\p{L}\p{N}]/u.test(line) && !old.has(line));
      if (added.length > 0 && !added.some((line) => left.has(line))) holders.set(path, to);
    }
  }
  const where = conversation.prefix && ", at the repository's top,";
  return [...holders].map(
    ([path, id]) =>
      `Gatehouse: this turn wrote over an edit of ${path} that may be yours. \`gatehouse checkpoint restore ${id} ${quote([path])}\`${where} brings that version back.`,
  );
}
