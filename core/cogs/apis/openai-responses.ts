import { amountAt, listAt, textAt, valueAt } from '../json';
import { bearer, billed, type Api, type Reading } from './api';
import { openaiChat, TAKES_NO_EFFORT } from './openai-chat';

const TERMINAL_EVENTS = new Set(['response.completed', 'response.incomplete', 'response.failed']);

export const openaiResponses: Api = {
  baseUrl: openaiChat.baseUrl,
  keyEnv: openaiChat.keyEnv,
  route: () => '/responses',
  headers: bearer,

  body: ({ model, prompt, effort, outputTokens }) => ({
    model,
    instructions: prompt.system || undefined,
    input: prompt.user,
    stream: true,
    store: false,
    max_output_tokens: outputTokens,
    reasoning: effort && !TAKES_NO_EFFORT.test(model) ? { effort } : undefined,
  }),

  read(payload, reading) {
    const type = textAt(payload, 'type');
    if (type === '') readResponse(payload, reading);
    else if (TERMINAL_EVENTS.has(type)) readResponse(valueAt(payload, 'response'), reading);
    else if (type === 'response.output_text.delta') reading.text += textAt(payload, 'delta');
    else if (type === 'response.refusal.delta') reading.refusal += textAt(payload, 'delta');
    else if (type.startsWith('response.reasoning')) reading.reasoned = true;
  },

  stops: { completed: 'ok', max_output_tokens: 'truncated', content_filter: 'refusal' },
};

function readResponse(response: unknown, reading: Reading): void {
  readOutput(listAt(response, 'output'), reading);
  reading.error ||= valueAt(response, 'error');
  const stop = textAt(response, 'incomplete_details', 'reason') || textAt(response, 'status');
  if (stop) reading.stops.push(stop);
  const usage = valueAt(response, 'usage');
  reading.billed = billed({
    input: amountAt(usage, 'input_tokens'),
    output: amountAt(usage, 'output_tokens'),
    cached: amountAt(usage, 'input_tokens_details', 'cached_tokens'),
    reasoning: amountAt(usage, 'output_tokens_details', 'reasoning_tokens'),
    usd: amountAt(usage, 'cost'),
  });
}

/** The finished output replaces the deltas, which cannot tell commentary from the answer. */
function readOutput(items: unknown[], reading: Reading): void {
  if (items.some((item) => textAt(item, 'type') === 'reasoning')) reading.reasoned = true;
  const messages = items.filter((item) => textAt(item, 'type') === 'message');
  if (messages.length === 0) return;
  const join = (from: unknown[], type: string, field: string) =>
    from
      .flatMap((message) => listAt(message, 'content'))
      .filter((part) => textAt(part, 'type') === type)
      .map((part) => textAt(part, field))
      .join('');
  const answers = messages.filter((message) => textAt(message, 'phase') !== 'commentary');
  reading.text = join(answers, 'output_text', 'text');
  reading.refusal = join(messages, 'refusal', 'refusal') || reading.refusal;
}
