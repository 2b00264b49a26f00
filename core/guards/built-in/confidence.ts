import type { GuardContext } from '../context';
import { type GuardResult, NO_CHANGE_YET, resultOf, skipped } from '../result';

/** Reports how sure the Cog said it was. How sure is enough is for a Gate to say. */
export function check({ change, claims }: GuardContext): GuardResult {
  if (!change) return NO_CHANGE_YET;
  if (claims?.confidence === undefined) return skipped('The Cog did not say how confident it is.');
  return resultOf([], { confidence: claims.confidence });
}
