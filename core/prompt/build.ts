import { CHARACTERS_PER_TOKEN } from '../cogs/tokens';
import type { Prompt } from '../cogs/types';
import { PATCH_FORMAT } from '../patch/format';
import { bounded } from '../process/bounded';
import type { Brief } from './brief';
import { codeFor, listed, taskFiles } from './code';
import { readFrames } from './frames';
import { failureSection, feedbackSection, jobSection, triedSection } from './sections';

const RULE = 'Make the smallest change to the code that does the job. Never weaken a test.';
const CONFIDENCE = 'End with "Confidence: N", from 0 to 1, that your change is right.';
const MODEL_RULES = `${RULE}\n\n${PATCH_FORMAT}

If you must see other files first, reply only with lines of "Read: path" or "Read: path:line".
${CONFIDENCE}`;
const AGENT_RULES = `${RULE} Edit the files in place. Do not commit, and leave git's state alone.
Say in a sentence what you changed. ${CONFIDENCE}`;

/** The most characters that each part takes, however large the budget. */
const MOST = { failure: 3000, tried: 4500, feedback: 4000 };

/** Room for the file names, fences and closing line around the parts. */
const HEADINGS = 200;

export interface Showing {
  /** An agent reads the code for itself. */
  agent: boolean;
  /** The files that the Cog asked for, as `path` or `path:line`. */
  requested: string[];
  /** The Cog may ask for no more. */
  lastRound: boolean;
}

/** The prompt for one attempt. What changes least between attempts comes first, for the providers' caches. */
export async function buildPrompt(brief: Brief, showing: Showing, tokens: number): Promise<Prompt> {
  const { agent } = showing;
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
    await failureSection(brief, Math.min(MOST.failure, room / 5), redact),
    await triedSection(brief, Math.min(MOST.tried, room / 10), redact),
    await feedbackSection(brief, Math.min(MOST.feedback, room / 8), redact),
  ];
  const left = Math.floor(room - frames.length - news.join('').length - HEADINGS);
  const code = agent
    ? [listed('Start from', taskFiles(brief))]
    : await codeFor(brief, showing.requested, left);
  // The code may have shown the redactor a secret that the news repeats without its name.
  const told = await redact(joined(news));
  const order = brief.goal ? 'Make the change.' : 'Fix the code so that the tests pass.';
  const closing = showing.lastRound ? `No more files can be shown. ${order}` : order;
  const stable = joined([job, ...code]);
  return {
    system: joined([rules, frames]),
    user: joined([stable, told, closing]),
    repeated: [stable.length],
  };
}

function joined(parts: string[]): string {
  return parts.filter(Boolean).join('\n\n');
}
