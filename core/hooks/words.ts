import type { Label } from '../report/words';
import { countText, listText } from '../text';
import type { Settlement, TurnState } from './conversation';
import type { TurnSummary } from './overview';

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

export function turnLabel(turn: TurnSummary): Label {
  const { state, settled, undone, sent_back, point, open, asides, worktrees, aborted } = turn;
  if (undone && open) return { word: 'undone, but its commits hold a secret', mark: 'failed' };
  if (undone && settled !== 'declined') return { word: 'undone', mark: 'skipped' };
  if (settled) return SETTLEMENTS[settled];
  const elsewhere = [...(asides?.map(({ branch }) => branch) ?? []), ...(worktrees ?? [])];
  if (state === 'unchanged' && elsewhere.length > 0)
    return { word: `went on to ${listText(elsewhere)}`, mark: 'info' };
  if (state === 'unchanged' && point)
    return { word: aborted ? 'gave up a merge' : 'changed only ignored files', mark: 'info' };
  const { word, mark } = STATES[state];
  const isOver = sent_back > 0 && state !== 'sent_back';
  return { word: isOver ? `${word}, sent back ${countText(sent_back, 'time')}` : word, mark };
}
