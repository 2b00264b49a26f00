// The conversations of a project, as the panel and `gatehouse hooks turns` show them.
import { topOf } from '../git/top';
import { openWorkspace } from '../workspace/workspace';
import { AGENTS } from '../agents/registry';
import { isHeld, readConversations, type Turn } from './conversation';

export interface TurnSummary extends Omit<
  Turn,
  'sendings' | 'from' | 'confirmed' | 'watch' | 'merging' | 'prompted'
> {
  undone: boolean;
  /** A person has yet to answer it. */
  open: boolean;
  sent_back: number;
}

export interface ConversationSummary {
  key: string;
  agent: string;
  name: string;
  mute?: boolean;
  /** Newest first. */
  turns: TurnSummary[];
}

/** The one with the latest turn first. */
export async function listConversations(root: string): Promise<ConversationSummary[]> {
  const { top, prefix } = await topOf(root);
  const conversations = readConversations(top).filter((each) => each.prefix === prefix);
  const points = conversations.length > 0 ? await (await openWorkspace(top)).list() : [];
  const takenBack = new Set(points.filter((point) => point.takenBack).map(({ id }) => id));
  const summaryOf = (turn: Turn): TurnSummary => {
    const {
      sendings,
      from: _from,
      confirmed: _confirmed,
      watch: _watch,
      merging: _merging,
      prompted: _prompted,
      ...shown
    } = turn;
    const undone = takenBack.has(turn.point ?? '');
    return {
      ...shown,
      undone,
      open: isHeld(turn) && (!undone || turn.inHistory === true),
      sent_back: sendings.length,
    };
  };
  const latest = ({ turns }: ConversationSummary) => Date.parse(turns[0]?.began ?? '');
  return conversations
    .map(({ key, agent, turns }) => {
      const { name = agent, mute } = AGENTS.find(({ id }) => id === agent) ?? {};
      return { key, agent, name, mute, turns: turns.map(summaryOf).reverse() };
    })
    .sort((a, b) => latest(b) - latest(a));
}
