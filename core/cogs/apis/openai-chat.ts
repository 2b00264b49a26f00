import { amountAt, listAt, textAt, valueAt } from '../../json';
import { bearer, billed, cacheParts, chatMessages, type Api, type Order, type ParsedReply } from './api';

/** OpenAI's models from before reasoning, which reject an effort. */
export const TAKES_NO_EFFORT = /^(?:ft:)?(?:chatgpt-|gpt-[34])/;

/** From GPT-5.6 on, OpenAI finds a prefix in its cache only where it is marked. Earlier models refuse the mark. */
export function markedUser({ model, prompt, official }: Order, type: string): object[] | undefined {
  if (!official || !/^gpt-(?:5\.[6-9]|[6-9])/.test(model)) return undefined;
  return cacheParts(prompt).map(({ text, marked }) => ({
    type,
    text,
    prompt_cache_breakpoint: marked ? { mode: 'explicit' } : undefined,
  }));
}

/** OpenAI's two APIs count alike, but have different words for the input and the output. */
export function openaiBill(usage: unknown, input: string, output: string): ReturnType<Api['bill']> {
  const details = valueAt(usage, `${input}_tokens_details`);
  return billed({
    input: amountAt(usage, `${input}_tokens`),
    output: amountAt(usage, `${output}_tokens`),
    cached: amountAt(details, 'cached_tokens') ?? amountAt(usage, 'prompt_cache_hit_tokens'),
    cacheWritten: amountAt(details, 'cache_write_tokens'),
    reasoning: amountAt(usage, `${output}_tokens_details`, 'reasoning_tokens'),
    usd: amountAt(usage, 'cost'),
  });
}

export const openaiChat: Api = {
  baseUrl: 'https://api.openai.com/v1',
  variables: { baseUrl: 'OPENAI_BASE_URL', keys: ['OPENAI_API_KEY'], headers: 'OPENAI_CUSTOM_HEADERS' },
  route: () => '/chat/completions',
  headers: bearer,

  body(order) {
    const { model, prompt, effort, outputTokens, official, swapLimitName, askForUsage } = order;
    return {
      model,
      messages: chatMessages(prompt).map(({ role, content }) => ({
        role,
        content: (role === 'user' && markedUser(order, 'text')) || content,
      })),
      stream: true,
      stream_options: askForUsage ? { include_usage: true } : undefined,
      // OpenAI wants the newer name; many other servers know only the older.
      [official === swapLimitName ? 'max_tokens' : 'max_completion_tokens']: outputTokens,
      reasoning_effort: TAKES_NO_EFFORT.test(model) ? undefined : effort,
    };
  },

  read(payload, parsedReply) {
    const choice = valueAt(payload, 'choices', 0);
    readMessage(valueAt(choice, 'delta') ?? valueAt(choice, 'message'), parsedReply);
    parsedReply.error ||= valueAt(choice, 'error');
    parsedReply.stops.push(textAt(choice, 'finish_reason'));
    parsedReply.usages.push(valueAt(payload, 'usage'));
  },

  bill: (usage) => openaiBill(usage, 'prompt', 'completion'),

  stops: {
    stop: 'ok',
    eos: 'ok',
    eos_token: 'ok',
    end_turn: 'ok',
    stop_sequence: 'ok',
    length: 'truncated',
    max_tokens: 'truncated',
    model_length: 'truncated',
    content_filter: 'refusal',
    error: 'transport',
    abort: 'transport',
    insufficient_system_resource: 'transport',
  },

  models: {
    route: () => '/models',
    // Together gives the bare list.
    read: (list) =>
      [...listAt(list), ...listAt(list, 'data')].map((model) => ({
        id: textAt(model, 'id'),
        unfit: Boolean(valueAt(model, 'shutdown_date')),
      })),
  },
};

function readMessage(message: unknown, parsedReply: ParsedReply): void {
  parsedReply.text += textAt(message, 'content');
  parsedReply.refusal += textAt(message, 'refusal');
  // Some servers send the content as typed parts.
  for (const part of listAt(message, 'content')) {
    const type = textAt(part, 'type');
    if (type === 'text') parsedReply.text += textAt(part, 'text');
    if (type === 'refusal') parsedReply.refusal += textAt(part, 'refusal');
    if (type === 'thinking') parsedReply.reasoned = true;
  }
  if (textAt(message, 'reasoning_content') || textAt(message, 'reasoning')) parsedReply.reasoned = true;
  if (listAt(message, 'reasoning_details').length > 0) parsedReply.reasoned = true;
}
