import type { EventOf } from './events';

/** What calls have cost. While `unpriced` is above zero, `usd` is only a lower bound. */
export interface Spend {
  usd: number;
  calls: number;
  /** Calls whose cost is unknown, which is not zero. */
  unpriced: number;
  tokens: number;
}

export const NO_SPEND: Readonly<Spend> = { usd: 0, calls: 0, unpriced: 0, tokens: 0 };

/** A call that was cut off by a stop or a crash. It may well be billed, and nobody said for how much. */
export const LOST_CALL: Readonly<Spend> = { usd: 0, calls: 1, unpriced: 1, tokens: 0 };

export function spendOf({ cost_usd, usage }: EventOf<'reply'>): Spend {
  return {
    usd: cost_usd ?? 0,
    calls: 1,
    unpriced: cost_usd === null ? 1 : 0,
    tokens: usage ? usage.input + usage.output : 0,
  };
}

export function addSpend(a: Spend, b: Spend): Spend {
  return {
    usd: a.usd + b.usd,
    calls: a.calls + b.calls,
    unpriced: a.unpriced + b.unpriced,
    tokens: a.tokens + b.tokens,
  };
}

/** For JSON output: `usd` is null while any cost is unknown, so that no script takes it for zero. */
export function spendJson({ usd, ...counts }: Spend) {
  return { usd: counts.unpriced > 0 ? null : usd, known_usd: usd, ...counts };
}
