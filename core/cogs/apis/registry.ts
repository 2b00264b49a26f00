import type { CogSettings } from '../../spec/settings';
import { anthropic } from './anthropic';
import type { Api } from './api';
import { gemini } from './gemini';
import { ollama } from './ollama';
import { openaiChat } from './openai-chat';
import { openaiResponses } from './openai-responses';

export const APIS: Record<Exclude<CogSettings['api'], 'vscode' | undefined>, Api> = {
  'openai-chat': openaiChat,
  'openai-responses': openaiResponses,
  anthropic,
  gemini,
  ollama,
};

/** The HTTP API that a Cog speaks. Agents and the editor's models have none. */
export function apiOf(cog: CogSettings): Api | undefined {
  // A server on Ollama's port is spoken to in its own API, since the other silently cuts prompts.
  if (cog.api === 'openai-chat' && /^http:\/\/[^/]*:11434(?:\/v1)?\/?$/.test(cog.base_url ?? ''))
    return ollama;
  return cog.api === undefined || cog.api === 'vscode' ? undefined : APIS[cog.api];
}
