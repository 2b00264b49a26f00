import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Fault } from '../faults';
import { readIfThere, unless } from '../disk';
import { ancestorsOf } from '../git/names';
import { wayFrom } from '../places';
import { isOnPath } from '../process/on-path';
import { writeWhole } from '../write-whole';
import type { Agent } from '../agents/agent';
import { AGENTS, agentNamed } from '../agents/registry';
import { folderFor, isInstalled } from './installed';
import { withHooks, withoutHooks } from './settings-file';

export interface Edited {
  agent: string;
  name: string;
  file: string;
  changed: boolean;
  /** What the user must still do. */
  advice?: string;
}

/** By its program, or by its settings in the project: one that lives in an editor may have no program on PATH. */
export function isAtHand(root: string, { programs, file, overrides = [] }: Agent): boolean {
  return programs.some(isOnPath) || [file, ...overrides].some((path) => existsSync(join(root, path)));
}

export function installHooks(root: string, names: string[]): Edited[] {
  const agents = names.length > 0 ? names.map(agentNamed) : AGENTS.filter((agent) => isAtHand(root, agent));
  if (agents.length === 0)
    throw new Fault(`No agent was found. Name yours: ${AGENTS.map(({ id }) => id).join(', ')}.`);
  return editAll(root, agents, withHooks).map((each) => ({ ...each, advice: agentNamed(each.agent).advice }));
}

export function removeHooks(root: string, names: string[]): Edited[] {
  const agents =
    names.length > 0 ? names.map(agentNamed) : AGENTS.filter((agent) => isInstalled(root, agent));
  return editAll(root, agents, (agent, text) => text && withoutHooks(agent, text));
}

type Edit = (agent: Agent, text: string | undefined) => string | undefined;

/** Writes nothing unless every file can be edited. */
function editAll(root: string, agents: Agent[], edit: Edit): Edited[] {
  const plans = [...new Set(agents)].map((agent) => {
    const folder = folderFor(root, agent);
    const bytes = readIfThere(join(folder, agent.file));
    const before = bytes?.toString();
    try {
      if (bytes && !isUtf8(bytes)) throw new Fault('is not UTF-8');
      return { agent, folder, before, after: edit(agent, before) };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      throw new Fault(`${agent.file} ${error.message}. Mend it and try again. Nothing was changed.`);
    }
  });
  return plans.map(({ agent: { id, name, file }, folder, before, after }) => {
    if (after !== before) replace(folder, file, after);
    return {
      agent: id,
      name,
      file: wayFrom(root, join(folder, file)),
      changed: after !== before,
    };
  });
}

function replace(root: string, file: string, text: string | undefined): void {
  const path = join(root, file);
  // Settings are often a link into a folder of dotfiles.
  const target = existsSync(path) ? realpathSync(path) : path;
  if (text !== undefined || lstatSync(path).isSymbolicLink()) {
    mkdirSync(dirname(target), { recursive: true });
    const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? 0o644;
    return writeWhole(target, text ?? '{}\n', { mode });
  }
  rmSync(path);
  for (const folder of ancestorsOf(file).toSorted().reverse())
    unless(['ENOTEMPTY', 'EEXIST', 'ENOTDIR'], () => rmdirSync(join(root, folder)));
}
