import { CHARACTERS_PER_TOKEN } from '../cogs/tokens';
import type { Prompt } from '../cogs/types';
import { PATCH_FORMAT } from '../patch/format';
import { bounded } from '../process/bounded';
import { repositoryMap } from '../symbols/map';
import { selectCode, type SelectedCode } from '../symbols/select';
import type { Brief } from './brief';
import { readFrames } from './frames';
import {
  codeSection,
  failureSection,
  feedbackSection,
  jobSection,
  triedSection,
  type Redact,
} from './sections';

const RULE = 'Make the smallest change to the code that does the job. Never weaken a test.';
const CONFIDENCE = 'End with "Confidence: N", from 0 to 1, that your change is right.';
const MODEL_RULES = `${RULE}\n\n${PATCH_FORMAT}

If you must see other files first, reply only with lines of "Read: path" or "Read: path:line".
${CONFIDENCE}`;
const AGENT_RULES = `${RULE} Edit the files in place. Do not commit, and leave git's state alone.
Say in a sentence what you changed. ${CONFIDENCE}`;

/** The most characters that each part takes, however large the budget: a Cog that needs more code can ask. */
const MOST = { failure: 3000, tried: 4500, feedback: 4000, code: 14_000, map: 2500 };

export interface Showing {
  /** An agent reads the code for itself. */
  agent: boolean;
  /** The files that the Cog asked for, as `path` or `path:line`. */
  requested: string[];
  /** The Cog may ask for no more. */
  lastRound: boolean;
  redact: Redact;
}

/** The prompt for one attempt. What changes least between attempts comes first, for the providers' caches. */
export async function buildPrompt(brief: Brief, showing: Showing, tokens: number): Promise<Prompt> {
  const { agent, redact } = showing;
  const rules = agent ? AGENT_RULES : MODEL_RULES;
  const job = await redact(jobSection(brief));
  // However small the budget, a prompt without some failure and some code is of no use.
  const room = Math.max(tokens * CHARACTERS_PER_TOKEN - rules.length - job.length, 900);
  const frames = bounded(await redact(await readFrames(brief.root, brief.frames)), Math.floor(room / 6));
  const news = [
    await failureSection(brief, Math.min(MOST.failure, room / 5), redact),
    await triedSection(brief.tried, Math.min(MOST.tried, room / 8), redact),
    await feedbackSection(brief, Math.min(MOST.feedback, room / 8), redact),
  ];
  const left = Math.floor(room - frames.length - news.join('').length);
  const code = agent ? [filesOfTask(brief)] : await codeFor(brief, showing, left);
  const order = brief.goal ? 'Make the change.' : 'Fix the code so that the tests pass.';
  const closing = showing.lastRound ? `No more files can be shown. ${order}` : order;
  return { system: joined([rules, frames]), user: joined([job, ...code, ...news, closing]) };
}

function joined(parts: string[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function taskFiles({ task }: Brief): string[] {
  if (!task) return [];
  const inSymbols = [...task.symbols, ...task.creates.symbols].map(({ file }) => file);
  return [...new Set([...task.files, ...inSymbols])];
}

function filesOfTask(brief: Brief): string {
  const files = taskFiles(brief);
  return files.length > 0 ? `Start from: ${files.join(', ')}` : '';
}

async function codeFor(brief: Brief, { requested, redact }: Showing, room: number): Promise<string[]> {
  const { root, goal, task, failure } = brief;
  const asked = await requestedCode(root, requested, room * 0.8);
  const left = room - codeSection(asked).length;
  // The failing tests of a run with a goal may have nothing to do with it.
  const text = goal
    ? [task?.description ?? goal, ...(task?.symbols ?? []).map(({ name }) => name)].join('\n')
    : (failure?.output ?? '');
  const found = await selectCode(root, {
    locations: failure?.failures.flatMap(({ locations }) => locations) ?? [],
    text,
    files: taskFiles(brief),
    budget: Math.floor(Math.min(MOST.code, left * 0.85)),
  });
  const code = [
    ...found.filter(({ path }) => !asked.some((one) => one.path === path && one.whole)),
    ...asked,
  ];
  // A known secret has no shape for `selectCode` to find, and a file with a hole in it cannot be patched.
  const clean = await Promise.all(code.map(async (one) => (await redact(one.text)) === one.text));
  const shown = code.filter((_, at) => clean[at]);
  const refused = requested.filter(
    (request) => !shown.some(({ path }) => path.endsWith(placeOf(request).file)),
  );
  const lost = shown.length === 0 || refused.length > 0 || (goal !== undefined && !task);
  const map = lost
    ? await redact(await repositoryMap(root, text, Math.floor(Math.min(MOST.map, left * 0.1))))
    : '';
  return [
    codeSection(shown),
    map && `Files in the project:\n${map}`,
    refused.length > 0 ? `Not available: ${refused.join(', ')}` : '',
  ];
}

function placeOf(request: string): { file: string; line: number } {
  const [, file = request, line = 0] = /^(.+):(\d+)(?:-\d+)?$/.exec(request) ?? [];
  return { file: file.replaceAll('\\', '/').replace(/^\.\//, ''), line: Number(line) };
}

async function requestedCode(root: string, requested: string[], room: number): Promise<SelectedCode[]> {
  if (requested.length === 0) return [];
  const places = requested.map(placeOf);
  const code = await selectCode(root, {
    files: places.filter(({ line }) => line === 0).map(({ file }) => file),
    locations: places.filter(({ line }) => line > 0),
    text: '',
    budget: Math.floor(room),
  });
  return code.filter(({ path }) => places.some(({ file }) => path === file || path.endsWith(`/${file}`)));
}
