import { amountAt, listAt, textAt, valueAt } from '../json';
import { bearer, billed, type Api, type Reading } from './api';

/** OpenAI's models from before reasoning, which reject an effort. */
export const TAKES_NO_EFFORT = /^(?:ft:)?(?:chatgpt-|gpt-[34])/;

export const openaiChat: Api = {
  baseUrl: 'https://api.openai.com/v1',
  keyEnv: 'OPENAI_API_KEY',
  route: () => '/chat/completions',
  headers: bearer,

  body: ({ model, prompt, effort, outputTokens, official, swapLimitName, askForUsage }) => ({
    model,
    messages: [
      { role: 'system', content: prompt.system },
      { role: 'user', content: prompt.user },
    ].filter((message) => message.content),
    stream: true,
    stream_options: askForUsage ? { include_usage: true } : undefined,
    // OpenAI wants the newer name; many other servers know only the older.
    [official === swapLimitName ? 'max_tokens' : 'max_completion_tokens']: outputTokens,
    reasoning_effort: TAKES_NO_EFFORT.test(model) ? undefined : effort,
  }),

  read(payload, reading) {
    const choice = valueAt(payload, 'choices', 0);
    readMessage(valueAt(choice, 'delta') ?? valueAt(choice, 'message'), reading);
    reading.error ||= valueAt(choice, 'error');
    const stop = textAt(choice, 'finish_reason');
    if (stop) reading.stops.push(stop);

    const usage = valueAt(payload, 'usage');
    reading.billed =
      billed({
        input: amountAt(usage, 'prompt_tokens'),
        output: amountAt(usage, 'completion_tokens'),
        cached:
          amountAt(usage, 'prompt_tokens_details', 'cached_tokens') ??
          amountAt(usage, 'prompt_cache_hit_tokens'),
        reasoning: amountAt(usage, 'completion_tokens_details', 'reasoning_tokens'),
        usd: amountAt(usage, 'cost'),
      }) ?? reading.billed;
  },

  stops: {
    stop: 'ok',
    length: 'truncated',
    model_length: 'truncated',
    content_filter: 'refusal',
    error: 'transport',
    abort: 'transport',
    insufficient_system_resource: 'transport',
  },
};

function readMessage(message: unknown, reading: Reading): void {
  reading.text += textAt(message, 'content');
  reading.refusal += textAt(message, 'refusal');
  // Some servers send the content as typed parts.
  for (const part of listAt(message, 'content')) {
    const type = textAt(part, 'type');
    if (type === 'text') reading.text += textAt(part, 'text');
    if (type === 'refusal') reading.refusal += textAt(part, 'refusal');
    if (type === 'thinking') reading.reasoned = true;
  }
  if (textAt(message, 'reasoning_content') || textAt(message, 'reasoning')) reading.reasoned = true;
  if (listAt(message, 'reasoning_details').length > 0) reading.reasoned = true;
}
