import type { Decision, Request } from './events';

/** The answers that a request can take. */
export function decisionsFor({ action, held, editing, holds }: Request): Decision[] {
  if (holds) return ['approve', 'decline'];
  const approve = action === 'pause' ? [] : (['approve'] as const);
  const edit = held && !editing ? (['edit'] as const) : [];
  return [...approve, 'revise', ...edit, 'decline', 'stop'];
}
