import type { Prompt } from './types';

/** Code runs at three to four characters a token; the lower figure errs towards fitting. */
export const CHARACTERS_PER_TOKEN = 3;

/** The most that a prompt may take, when the size of the model's context is unknown or larger. */
export const PROMPT_TOKENS = 48_000;

export function estimateTokens({ system, user }: Prompt): number {
  return Math.ceil((system.length + user.length) / CHARACTERS_PER_TOKEN);
}
