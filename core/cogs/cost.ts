import type { CogSettings } from '../spec/settings';
import type { Billed } from './apis/api';

/** Anthropic and OpenAI bill tokens written to their caches at this multiple. */
const CACHE_WRITE_FACTOR = 1.25;

/** In dollars, where the settings give no limit on cost. */
export const USUAL_COST_LIMIT = 5;

/** Whether a Cog's calls may cost money. Neither Ollama nor the editor bills by the token. */
export function mayBill({ api, price }: CogSettings): boolean {
  return price ? price.input + price.output > 0 : api !== 'ollama' && api !== 'vscode';
}

/** Dollars, from the Cog's price or else as the server reports them. `null` is unknown, which is not zero. */
export function costOf(billed: Billed | undefined, price: CogSettings['price']): number | null {
  if (!billed) return null;
  if (!price) return billed.usd ?? null;
  const { input, output, cached, cacheWritten = 0 } = billed;
  const fresh = Math.max(0, input - cached) + cacheWritten * (CACHE_WRITE_FACTOR - 1);
  return (fresh * price.input + cached * (price.cached ?? price.input) + output * price.output) / 1e6;
}
