import { CHARACTERS_PER_TOKEN } from '../cogs/tokens';
import type { Prompt } from '../cogs/types';
import { PATCH_FORMAT } from '../patch/format';
import { bounded } from '../process/bounded';
import type { Brief } from './brief';
import { codeFor, listed, taskFiles } from './code';
import { BLOCKED_RULE, LOOK_UP_RULES } from './dialogue';
import { FAILURES_ROOM, failureList } from './failures';
import { readFrames } from './frames';
import { feedbackSection, jobSection, joined, triedSection } from './sections';

const RULE = 'Make the smallest change to the code that does the job. Never weaken a test.';
const CONFIDENCE = 'End with "Confidence: N", from 0 to 1, that your change is right.';
const MODEL_RULES = `${RULE}\n\n${PATCH_FORMAT}

${LOOK_UP_RULES}
${BLOCKED_RULE}
${CONFIDENCE}`;
const AGENT_RULES = `${RULE} Edit the files in place. Do not commit, and leave git's state alone.
${BLOCKED_RULE}
Say in a sentence what you changed. ${CONFIDENCE}`;

/** The most characters that each part takes, however large the budget. */
const MOST = { tried: 4500, feedback: 4000 };

/** Room for the file names, fences and closing line around the parts. */
const HEADINGS = 200;

async function failureSection(
  { failure, testCommand, goal, redactor }: Brief,
  room: number,
): Promise<string> {
  const command = `\`${await redactor.redact(testCommand)}\``;
  if (!failure) return `The tests are run with ${command}.`;
  const verb = failure.timedOut ? 'does not finish' : 'fails';
  return `${command} ${verb}${goal ? ' as the code stands' : ''}:\n${await failureList(failure, room, redactor.redact)}`;
}

/** The prompt for one attempt. What changes least between attempts comes first, for the providers' caches. */
export async function buildPrompt(brief: Brief, agent: boolean, tokens: number): Promise<Prompt> {
  const { redact, hideCredentials } = brief.redactor;
  const rules = agent ? AGENT_RULES : MODEL_RULES;
  const job = await hideCredentials(jobSection(brief));
  // However small the budget, a prompt without some failure and some code is of no use.
  const room = Math.max(tokens * CHARACTERS_PER_TOKEN - rules.length - job.length, 900);
  const frames = bounded(
    await hideCredentials(await readFrames(brief.root, brief.frames)),
    Math.floor(room / 10),
  );
  const news = [
    await failureSection(brief, Math.min(FAILURES_ROOM, room / 5)),
    await triedSection(brief, Math.min(MOST.tried, room / 10), redact),
    await feedbackSection(brief, Math.min(MOST.feedback, room / 8), redact),
  ];
  const left = Math.floor(room - frames.length - news.join('').length - HEADINGS);
  const code = agent ? [listed('Start from', taskFiles(brief))] : await codeFor(brief, left);
  // The code may have shown the redactor a secret that the news repeats without its name.
  const told = await redact(joined(news));
  const order = brief.goal ? 'Make the change.' : 'Fix the code so that the tests pass.';
  const stable = joined([job, ...code]);
  return { system: joined([rules, frames]), user: joined([stable, told, order]), repeated: [stable.length] };
}
