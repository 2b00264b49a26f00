import type { CallContext, Cog, NoAnswer } from '../cogs/types';
import { proseOf } from '../patch/format';
import type { Brief } from './brief';
import { buildPrompt } from './build';
import { confidenceIn, requestsIn, summaryOf } from './reply';

export type { Brief };

export interface Proposal {
  kind: 'change';
  text: string;
  truncationChecked: boolean;
  summary: string;
  confidence?: number;
}

/** How many times a model may ask for more files within one attempt. */
const MOST_ROUNDS = 3;

/** Asks for one attempt's change, showing a model the further files that it asks for. */
export async function askForChange(
  cog: Cog,
  brief: Brief,
  context: CallContext,
): Promise<Proposal | NoAnswer> {
  const agent = cog.editsTree;
  const requested: string[] = [];
  for (let round = 0; ; round++) {
    const showing = { agent, requested, lastRound: round === MOST_ROUNDS };
    const answer = await cog.ask(
      { purpose: 'repair', prompt: (budget) => buildPrompt(brief, showing, budget) },
      context,
    );
    if (answer.kind !== 'answer') return answer;
    const { text, truncationChecked } = answer;
    const prose = agent ? text : proseOf(text);
    const onlyProse = !agent && prose.replace(/\s/g, '') === text.replace(/\s/g, '');
    const more = onlyProse ? requestsIn(prose).filter((path) => !requested.includes(path)) : [];
    if (more.length === 0 || showing.lastRound) {
      const summary = summaryOf(prose, agent ? 'end' : 'start');
      return { kind: 'change', text, truncationChecked, summary, confidence: confidenceIn(prose) };
    }
    requested.push(...more);
  }
}
