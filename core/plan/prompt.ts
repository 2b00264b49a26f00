import { CHARACTERS_PER_TOKEN } from '../cogs/tokens';
import type { Prompt } from '../cogs/types';
import { BLOCKED_RULE, LOOK_UP_RULES } from '../prompt/dialogue';
import { readFrames } from '../prompt/frames';
import type { Repository } from '../prompt/look-up';
import { codeSection, fit, joined } from '../prompt/sections';
import type { Redactor } from '../secrets/redact';
import { repositoryMap } from '../symbols/map';
import { selectCode } from '../symbols/select';
import { planJsonSchema } from './schema';

/** A plan as a reviewer left it, with their edits, and what they ask for. */
export interface Revision {
  text: string;
  note: string;
}

export interface PlanBrief extends Repository {
  goal: string;
  /** The paths of the files that every prompt carries. */
  frames: string[];
  revision?: Revision;
}

/** However small the budget, a prompt with nothing of the project is of no use. */
const MIN_ROOM = 1500;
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

/** An agent reads more for itself, and a model asks. */
export async function planPrompt(brief: PlanBrief, agent: boolean, tokens: number): Promise<Prompt> {
  const { root, goal, redactor, revision } = brief;
  const { hideCredentials: redact, mask } = redactor;
  const rules = joined([
    INSTRUCTIONS,
    agent ? '' : LOOK_UP_RULES,
    BLOCKED_RULE,
    section('Schema', JSON.stringify(planJsonSchema())),
  ]);
  // Like the goal, a person's edits and note are never shortened.
  const revising = joined([
    section('The plan as a reviewer left it. Keep their edits', revision?.text ?? ''),
    section('What the reviewer asks for', revision?.note ?? ''),
  ]);
  const room = Math.max(
    tokens * CHARACTERS_PER_TOKEN - rules.length - goal.length - revising.length,
    MIN_ROOM,
  );
  const share = (part: number, most = Infinity) => Math.floor(Math.min(room * part, most));

  const frames = await fit(await readFrames(root, brief.frames), share(0.2), redact);
  const map = await repositoryMap(root, goal, share(0.3, MAX_MAP));
  const { code } = await selectCode(root, {
    failures: [],
    files: [],
    goal,
    budget: share(0.25, MAX_CODE),
    mask,
  });
  const project = joined([
    section('Map of the project', map),
    section('Code', codeSection(code)),
    section('Goal', goal),
    revising,
  ]);
  return { system: joined([rules, frames]), user: joined([await redact(project), 'Send the plan.']) };
}

/** What sends a refused plan back, in about `room` characters. */
export async function refusalOf(
  plan: string,
  problems: string[],
  room: number,
  { hideCredentials }: Redactor,
): Promise<string> {
  return joined([
    section('Your last plan', await fit(plan, room / 2, hideCredentials)),
    section('Why it was refused', await fit(`- ${problems.join('\n- ')}`, room / 2, hideCredentials)),
    'Send the whole plan again, corrected.',
  ]);
}
