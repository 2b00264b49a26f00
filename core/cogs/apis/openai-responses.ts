import { listAt, textAt, valueAt } from '../../json';
import { bearer, type Api, type ParsedReply } from './api';
import { markedUser, openaiBill, openaiChat, TAKES_NO_EFFORT } from './openai-chat';

const TERMINAL_EVENTS = new Set(['response.completed', 'response.incomplete', 'response.failed']);

export const openaiResponses: Api = {
  baseUrl: openaiChat.baseUrl,
  variables: openaiChat.variables,
  models: openaiChat.models,
  route: () => '/responses',
  headers: bearer,

  body(order) {
    const { model, prompt, effort, outputTokens } = order;
    const content = markedUser(order, 'input_text');
    return {
      model,
      instructions: prompt.system || undefined,
      input: content ? [{ role: 'user', content }] : prompt.user,
      stream: true,
      store: false,
      max_output_tokens: outputTokens,
      reasoning: effort && !TAKES_NO_EFFORT.test(model) ? { effort } : undefined,
    };
  },

  read(payload, parsedReply) {
    const type = textAt(payload, 'type');
    if (type === '') readResponse(payload, parsedReply);
    else if (TERMINAL_EVENTS.has(type)) readResponse(valueAt(payload, 'response'), parsedReply);
    else if (type === 'response.output_text.delta') parsedReply.text += textAt(payload, 'delta');
    else if (type === 'response.refusal.delta') parsedReply.refusal += textAt(payload, 'delta');
    else if (type.startsWith('response.reasoning')) parsedReply.reasoned = true;
  },

  bill: (usage) => openaiBill(usage, 'input', 'output'),

  stops: { completed: 'ok', max_output_tokens: 'truncated', content_filter: 'refusal' },
};

function readResponse(response: unknown, parsedReply: ParsedReply): void {
  readOutput(listAt(response, 'output'), parsedReply);
  parsedReply.error ||= valueAt(response, 'error');
  parsedReply.stops.push(textAt(response, 'incomplete_details', 'reason') || textAt(response, 'status'));
  parsedReply.usages.push(valueAt(response, 'usage'));
}

/** The finished output replaces the deltas, which cannot tell commentary from the answer. */
function readOutput(items: unknown[], parsedReply: ParsedReply): void {
  if (items.some((item) => textAt(item, 'type') === 'reasoning')) parsedReply.reasoned = true;
  const messages = items.filter((item) => textAt(item, 'type') === 'message');
  if (messages.length === 0) return;
  const join = (from: unknown[], type: string, field: string) =>
    from
      .flatMap((message) => listAt(message, 'content'))
      .filter((part) => textAt(part, 'type') === type)
      .map((part) => textAt(part, field))
      .join('');
  const answers = messages.filter((message) => textAt(message, 'phase') !== 'commentary');
  parsedReply.text = join(answers, 'output_text', 'text');
  parsedReply.refusal = join(messages, 'refusal', 'refusal') || parsedReply.refusal;
}
