import type { CogSettings } from '../../settings/schema';
import { anthropic } from './anthropic';
import type { Api } from './api';
import { gemini } from './gemini';
import { openaiChat } from './openai-chat';
import { openaiResponses } from './openai-responses';

export const APIS: Record<Exclude<CogSettings['api'], 'vscode' | undefined>, Api> = {
  'openai-chat': openaiChat,
  'openai-responses': openaiResponses,
  anthropic,
  gemini,
};

/** The HTTP API that a Cog speaks. Agents and the editor's models have none. */
export function apiOf(cog: CogSettings): Api | undefined {
  return cog.api === undefined || cog.api === 'vscode' ? undefined : APIS[cog.api];
}
