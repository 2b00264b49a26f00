// The conversations of a project, as the panel and `gatehouse hooks turns` show them.
import { countText, type Label } from '../report/words';
import { openWorkspace } from '../workspace/workspace';
import { AGENTS } from './agents/registry';
import { isHeld, readConversations, type Settlement, type Turn, type TurnState } from './conversation';
import { topFor } from './place';

export interface TurnSummary extends Omit<Turn, 'sendings' | 'from' | 'confirmed'> {
  undone: boolean;
  /** A person has yet to answer it. */
  open: boolean;
  sent_back: number;
}

export interface ConversationSummary {
  key: string;
  agent: string;
  name: string;
  /** Newest first. */
  turns: TurnSummary[];
}

const STATES: Record<TurnState, Label> = {
  working: { word: 'not checked yet', mark: 'progress' },
  sent_back: { word: 'sent back', mark: 'progress' },
  unchanged: { word: 'changed nothing', mark: 'info' },
  unchecked: { word: 'not checked', mark: 'warning' },
  passed: { word: 'passed', mark: 'passed' },
  waiting: { word: 'needs your review', mark: 'waiting' },
  failed: { word: 'failed', mark: 'failed' },
  stopped: { word: 'stopped by a Gate', mark: 'failed' },
};

const SETTLEMENTS: Record<Settlement, Label> = {
  approved: { word: 'approved', mark: 'passed' },
  declined: { word: 'declined', mark: 'skipped' },
  dismissed: { word: 'kept without a pass', mark: 'warning' },
  mended: { word: 'mended later', mark: 'passed' },
  checked_later: { word: 'checked with a later turn', mark: 'info' },
};

export function turnLabel({ state, settled, undone, sent_back, point }: TurnSummary): Label {
  if (undone && settled !== 'declined') return { word: 'undone', mark: 'skipped' };
  if (settled) return SETTLEMENTS[settled];
  if (state === 'unchanged' && point) return { word: 'changed only ignored files', mark: 'info' };
  const { word, mark } = STATES[state];
  const isOver = sent_back > 0 && state !== 'sent_back';
  return { word: isOver ? `${word}, sent back ${countText(sent_back, 'time')}` : word, mark };
}

/** The one with the latest turn first. */
export async function listConversations(root: string): Promise<ConversationSummary[]> {
  const { top, prefix } = await topFor(root);
  const conversations = readConversations(top).filter((each) => each.prefix === prefix);
  const points = conversations.length > 0 ? await (await openWorkspace(top)).list() : [];
  const takenBack = new Set(points.filter((point) => point.takenBack).map(({ id }) => id));
  const summaryOf = (turn: Turn): TurnSummary => {
    const { sendings, from: _from, confirmed: _confirmed, ...shown } = turn;
    const undone = takenBack.has(turn.point ?? '');
    return { ...shown, undone, open: isHeld(turn) && !undone, sent_back: sendings.length };
  };
  const latest = ({ turns }: ConversationSummary) => Date.parse(turns[0]?.began ?? '');
  return conversations
    .map(({ key, agent, turns }) => ({
      key,
      agent,
      name: AGENTS.find(({ id }) => id === agent)?.name ?? agent,
      turns: turns.map(summaryOf).reverse(),
    }))
    .sort((a, b) => latest(b) - latest(a));
}
