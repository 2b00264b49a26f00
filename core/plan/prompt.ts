import type { Prompt } from '../cogs/types';
import { readFrames } from '../prompt/frames';
import { repositoryMap } from '../symbols/map';
import { selectCode } from '../symbols/select';
import { planJsonSchema } from './schema';

export interface PlanBrief {
  root: string;
  goal: string;
  frames: string[];
  /** The last plan, and why it was refused. */
  refused?: { text: string; problems: string[] };
}

const CHARACTERS_PER_TOKEN = 3;
const MAX_MAP = 16_000;
const MAX_CODE = 24_000;

const INSTRUCTIONS = `You plan a change to a software project. Others will carry out your tasks one at a time, each seeing only its own task and the files that it names. Write no code, send no patch and change no file.

Answer with one JSON object that follows the schema below.
- Use as few tasks as the goal needs. Each is a change that can be made in one go.
- Have a task add or extend a test that shows the goal: one that fails on today's code and passes once the goal is met. Follow the project's own way of testing.
- Name only files and symbols that exist, spelt as the map spells them, each symbol with the file that defines it. In the map, \`Cart { total }\` is the symbol \`Cart.total\`.
- List whatever is new under \`creates\`. Another task may name it only if it depends on the task that creates it.
- Tasks must not wait on each other in a cycle.
The plan is checked against the project, and refused if it breaks one of these rules.`;

const section = (title: string, body: string) => (body === '' ? '' : `# ${title}\n${body}`);
const joined = (parts: string[]) => parts.filter(Boolean).join('\n\n');

/** Parts come in the order of how rarely they change, so that a provider's cache serves a second try. */
export async function planPrompt(
  { root, goal, frames, refused }: PlanBrief,
  tokens: number,
): Promise<Prompt> {
  const schema = section('Schema', JSON.stringify(planJsonSchema()));
  const system = joined([INSTRUCTIONS, schema, await readFrames(root, frames)]);
  const room = Math.max(tokens * CHARACTERS_PER_TOKEN - system.length - goal.length, 0);
  const share = (part: number, most = Infinity) => Math.floor(Math.min(room * part, most));
  const map = await repositoryMap(root, goal, share(0.35, MAX_MAP));
  const code = await selectCode(root, { locations: [], files: [], text: goal, budget: share(0.3, MAX_CODE) });
  const user = joined([
    section('Map of the project', map),
    ...code.map(({ path, text }) => `<file path=${JSON.stringify(path)}>\n${text.trimEnd()}\n</file>`),
    section('Goal', goal),
    section('Your last plan', refused?.text.slice(0, share(0.15)) ?? ''),
    section(
      'Why it was refused',
      refused?.problems
        .map((problem) => `- ${problem}`)
        .join('\n')
        .slice(0, share(0.15) + 1000) ?? '',
    ),
    refused ? 'Send the whole plan again, corrected.' : 'Send the plan.',
  ]);
  return { system, user };
}
