import { repositoryMap } from '../symbols/map';
import { selectCode } from '../symbols/select';
import type { Brief } from './brief';
import { codeSection } from './sections';

/** In characters, however large the budget: a Cog that needs more can ask. */
const MOST_CODE = 20_000;
const MOST_MAP = 2500;

export function taskFiles({ task }: Brief): string[] {
  if (!task) return [];
  const inSymbols = [...task.symbols, ...task.creates.symbols].map(({ file }) => file);
  return [...new Set([...task.files, ...inSymbols])];
}

/** The parts of a prompt that show code: what the job points to, and what else there is. */
export async function codeFor(brief: Brief, room: number): Promise<string[]> {
  const { root, goal, task, failure, redactor } = brief;
  const { code, unshown } = await selectCode(root, {
    failures: failure?.failures ?? [],
    goal: goal && subjectOf(brief),
    output: failure?.output,
    files: taskFiles(brief),
    budget: Math.floor(Math.min(MOST_CODE, room * 0.85)),
    mask: redactor.mask,
  });
  const lost = code.length === 0 || (goal !== undefined && !task);
  const map =
    lost && (await repositoryMap(root, subjectOf(brief), Math.floor(Math.min(MOST_MAP, room * 0.1))));
  return [
    codeSection(code),
    await redactor.redact(map ? `Files in the project:\n${map}` : listed('Not shown', unshown)),
  ];
}

export function listed(title: string, paths: string[]): string {
  return paths.length > 0 ? `${title}: ${paths.join(', ')}` : '';
}

/** What the map is ranked for: the goal if there is one, and otherwise the tests' output. */
function subjectOf({ goal, task, failure }: Brief): string {
  if (!goal) return failure?.output ?? '';
  return [task?.description ?? goal, ...(task?.symbols ?? []).map(({ name }) => name)].join('\n');
}
