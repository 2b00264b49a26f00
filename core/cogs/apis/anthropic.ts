import { amountAt, listAt, textAt, valueAt } from '../../json';
import { bearer, billed, cacheParts, type Api } from './api';

const TAKES_NO_EFFORT = /claude-(?:3|(?:haiku|sonnet)-4-5|(?:sonnet|opus)-4-(?:[01]\b|\d{8}))/;
const CACHE_MARK = { type: 'ephemeral' };

const versioned = (basePath: string) => (basePath.endsWith('/v1') ? '' : '/v1');

export const anthropic: Api = {
  baseUrl: 'https://api.anthropic.com',
  variables: {
    baseUrl: 'ANTHROPIC_BASE_URL',
    keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    headers: 'ANTHROPIC_CUSTOM_HEADERS',
  },
  route: (basePath) => `${versioned(basePath)}/messages`,
  headers: (key, variable) => ({
    'anthropic-version': '2023-06-01',
    ...(key && variable !== 'ANTHROPIC_AUTH_TOKEN' ? { 'x-api-key': key } : bearer(key)),
  }),

  body: ({ model, prompt, effort, outputTokens }) => ({
    model,
    system: prompt.system ? [{ type: 'text', text: prompt.system, cache_control: CACHE_MARK }] : undefined,
    messages: [
      {
        role: 'user',
        content: cacheParts(prompt).map(({ text, marked }) => ({
          type: 'text',
          text,
          cache_control: marked ? CACHE_MARK : undefined,
        })),
      },
    ],
    stream: true,
    max_tokens: outputTokens,
    output_config: effort && !TAKES_NO_EFFORT.test(model) ? { effort } : undefined,
  }),

  read(payload, parsedReply) {
    const message = valueAt(payload, 'message') ?? payload;
    const delta = valueAt(payload, 'delta');
    for (const block of [...listAt(message, 'content'), valueAt(payload, 'content_block'), delta]) {
      const type = textAt(block, 'type');
      if (type === 'text' || type === 'text_delta') parsedReply.text += textAt(block, 'text');
      if (type.includes('thinking')) parsedReply.reasoned = true;
    }
    const ending = delta ?? message;
    const stop = textAt(ending, 'stop_reason');
    parsedReply.stops.push(stop);
    parsedReply.refusal ||= stop === 'refusal' ? textAt(ending, 'stop_details', 'explanation') : '';
    parsedReply.usages.push(valueAt(message, 'usage'));
  },

  // `input_tokens` leaves the cache out.
  bill(usage) {
    const fresh = amountAt(usage, 'input_tokens');
    const cached = amountAt(usage, 'cache_read_input_tokens') ?? 0;
    const cacheWritten = amountAt(usage, 'cache_creation_input_tokens') ?? 0;
    return billed({
      input: fresh === undefined ? undefined : fresh + cached + cacheWritten,
      output: amountAt(usage, 'output_tokens'),
      reasoning: amountAt(usage, 'output_tokens_details', 'thinking_tokens'),
      cached,
      cacheWritten,
    });
  },

  stops: {
    end_turn: 'ok',
    stop_sequence: 'ok',
    max_tokens: 'truncated',
    model_context_window_exceeded: 'truncated',
    refusal: 'refusal',
    server_timeout: 'transport',
  },

  models: {
    route: (basePath) => `${versioned(basePath)}/models?limit=1000`,
    read: (list) =>
      listAt(list, 'data').map((model) => ({
        id: textAt(model, 'id'),
        unfit: /deprecated|retired/.test(textAt(model, 'lifecycle')),
      })),
  },
};
