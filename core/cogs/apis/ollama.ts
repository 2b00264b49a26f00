import { amountAt, listAt, textAt, valueAt } from '../../json';
import { bearer, billed, chatMessages, type Api } from './api';

/** Ollama's own API. Its copy of OpenAI's cannot set the context, and drops the start of a prompt that is too long. */
export const ollama: Api = {
  baseUrl: 'http://127.0.0.1:11434',
  variables: { baseUrl: 'OLLAMA_HOST', keys: [] },
  contextTokens: 16_384,
  route: () => '/api/chat',
  headers: bearer,

  body: ({ model, prompt, outputTokens, contextTokens }) => ({
    model,
    messages: chatMessages(prompt),
    stream: true,
    truncate: false,
    shift: false,
    options: { num_ctx: contextTokens, num_predict: outputTokens },
  }),

  read(payload, parsedReply) {
    parsedReply.text += textAt(payload, 'message', 'content');
    if (textAt(payload, 'message', 'thinking')) parsedReply.reasoned = true;
    if (valueAt(payload, 'done') !== true) return;
    parsedReply.stops.push(textAt(payload, 'done_reason') || 'none');
    parsedReply.usages.push(payload);
  },

  bill: (last) =>
    billed({ input: amountAt(last, 'prompt_eval_count'), output: amountAt(last, 'eval_count') }),

  stops: { stop: 'ok', length: 'truncated' },

  models: {
    route: () => '/api/tags',
    read: (list) =>
      listAt(list, 'models').map((model) => {
        const can = listAt(model, 'capabilities');
        return {
          id: textAt(model, 'name'),
          bytes: amountAt(model, 'size'),
          reasons: can.includes('thinking'),
          // A model with a remote host runs in Ollama's cloud, which is no choice to make for someone.
          unfit: Boolean(valueAt(model, 'remote_host')) || (can.length > 0 && !can.includes('completion')),
        };
      }),
  },
};

/** OLLAMA_HOST as Ollama reads it: the scheme and the port may be left out, and it may say "listen everywhere". */
export function ollamaAddress(host: string): string {
  if (host.includes('://')) return host.replace(/\/\/(?:0\.0\.0\.0|\[::\])/, '//127.0.0.1');
  const [, name, port = ':11434', path = ''] = /^(\[.*\]|[^:/]*)(:\d+)?(\/.*)?$/.exec(host) ?? [
    '',
    `[${host}]`,
  ];
  return name === 'ollama.com'
    ? 'https://ollama.com'
    : ollamaAddress(`http://${name || '127.0.0.1'}${port}${path}`);
}
