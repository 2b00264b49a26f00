// Whether a change may be the agent's, going by its tool calls, the file's times and the editor's saves.
import { join } from 'node:path';
import { realPathOf } from '../places';
import { statIfThere } from '../disk';
import { ancestorsOf } from '../git/names';
import type { FileChange } from '../workspace/types';

/** A formatter that the user's own hook starts may write the edited file this long after the tool has ended. */
const FORMATTER_MS = 3000;
/** Allows for the start of a hook or a shell, and for coarse file times. */
export const START_SLACK_MS = 2000;

/** What a tool call may write. Times are in milliseconds. */
export interface Claim {
  id: string;
  /** Without them, any file. */
  files?: string[];
  /** Set for a shell command: where it starts. */
  folder?: string;
  /** When the hook before it answered. The tool may then have waited for the person's permission. */
  asked?: number;
  /** How many doubts the turn had by then. */
  doubts?: number;
  /** When it really began, if the agent says. */
  began?: number;
  /** When it reported back. An edit's claim outlasts that for a formatter, and a command's if it goes on running. */
  ended?: number;
}

export interface Evidence {
  top: string;
  claims: Claim[];
  saves: Map<string, 'alone' | 'too'>;
}

export function covers({ files, began, ended }: Claim, top: string, { path, before, after }: FileChange) {
  const file = join(top, path);
  if (files && !files.some((named) => named === file || realPathOf(named) === file)) return false;
  if (ended && files) return (statIfThere(file)?.mtimeMs ?? Infinity) < ended + FORMATTER_MS;
  if (!began || !before || !after) return true;
  // A file that was moved along with its folder keeps its times.
  const timeOf = (each: string) => statIfThere(join(top, each))?.ctimeMs ?? began;
  return [path, ...ancestorsOf(path)].some((each) => timeOf(each) >= began - START_SLACK_MS);
}

export function mayBeAgents(change: FileChange, { top, claims, saves }: Evidence): boolean {
  const isSaved = saves.get(join(top, change.path)) === 'alone';
  // Any tool but the shell may save through the editor.
  return claims.some((claim) => !(isSaved && claim.folder) && covers(claim, top, change));
}
