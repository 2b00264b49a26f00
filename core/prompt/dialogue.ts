import { CHARACTERS_PER_TOKEN } from '../cogs/tokens';
import type { Answer, Call, CallContext, Cog, Prompt, Question } from '../cogs/types';
import { answerRequests, type Repository } from './look-up';
import { requestsIn, wordsIn } from './reply';

export const LOOK_UP_RULES = `To see more of the repository first, reply only with lines such as:
Search: exact text
Read: path
Read: path:Class.method
Read: path:120-180`;

export const BLOCKED_RULE =
  'If it takes a person, as a broken environment does, change nothing and write a line "Blocked: REASON".';

const MOST_ROUNDS = 5;
/** The share of a model's budget that the opening may take. The rest is for what it asks to see. */
const OPENING = 0.7;
/** In characters. */
const MOST_IN_A_ROUND = 40_000;
const LEAST_IN_A_ROUND = 600;

const PLAN = /(?:```\w{0,8}\s{0,8})?\{\s*"tasks"[^]*/;

type Part = (room: number) => Promise<string>;

const extended = ({ system, repeated = [] }: Prompt, user: string): Prompt => ({
  system,
  user,
  repeated: [...repeated, user.length],
});

/** A question and its later rounds. Each prompt starts with the whole of the one before, so that caches hit. */
export class Dialogue {
  private readonly parts: Part[] = [];
  private readonly asked = new Set<string>();
  private roundsLeft = MOST_ROUNDS;
  private built?: { tokens: number; parts: number; prompt: Prompt };

  constructor(
    private readonly cog: Cog,
    private readonly opening: Question,
    private readonly repository: Repository,
    private readonly context: CallContext,
  ) {}

  /** Adds to the next prompt a text of at most `room` characters. */
  add(part: Part): void {
    this.parts.push(part);
  }

  /** Asks, and shows a model what it asks to see, until it replies with anything else. */
  async ask(): Promise<Answer> {
    const { cog, context, asked } = this;
    for (;;) {
      if (this.parts.length > 0) await context.beforeRetry?.();
      const answer = await cog.ask(
        { ...this.opening, prompt: (tokens) => this.prompt(tokens) },
        { ...context, onCall: (call) => context.onCall(this.withWords(call)) },
      );
      if (answer.kind !== 'answer' || cog.editsTree || this.roundsLeft === 0) return answer;
      const requests = requestsIn(answer.text);
      if (requests.length === 0 || wordsIn(answer.text, false).blocked) return answer;
      const fresh = requests.filter(({ verb, what }) => asked.size < asked.add(`${verb} ${what}`).size);
      this.roundsLeft = fresh.length > 0 ? this.roundsLeft - 1 : 0;
      const closing = this.roundsLeft > 0 ? 'Go on.' : 'Nothing more can be shown. Answer now.';
      this.add(async (room) => `${await answerRequests(this.repository, fresh, room)}\n\n${closing}`);
    }
  }

  /** Adds what the Cog said for a person to read. A plan and a reply that was cut off are left out. */
  private withWords(call: Call): Call {
    if (call.verdict !== 'ok' && call.verdict !== 'refusal') return call;
    const text = call.purpose === 'plan' ? call.text.replace(PLAN, '') : call.text;
    return { ...call, ...wordsIn(text, this.cog.editsTree) };
  }

  /** What was built stands until the budget changes, as it does when the model's context proves smaller. */
  private async prompt(tokens: number): Promise<Prompt> {
    if (this.built?.tokens !== tokens) {
      const prompt = await this.opening.prompt(this.cog.editsTree ? tokens : Math.floor(tokens * OPENING));
      this.built = { tokens, parts: 0, prompt: extended(prompt, prompt.user) };
    }
    const { built } = this;
    for (const part of this.parts.slice(built.parts)) {
      const { system, user } = built.prompt;
      const left = tokens * CHARACTERS_PER_TOKEN - system.length - user.length;
      const text = await part(Math.floor(Math.min(Math.max(left * 0.7, LEAST_IN_A_ROUND), MOST_IN_A_ROUND)));
      built.prompt = extended(built.prompt, `${user}\n\n${text}`);
      built.parts++;
    }
    return built.prompt;
  }
}
