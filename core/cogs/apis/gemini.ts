import { amountAt, listAt, textAt, valueAt } from '../../json';
import { billed, type Api, type Order } from './api';

const REFUSALS = [
  'SAFETY',
  'RECITATION',
  'LANGUAGE',
  'BLOCKLIST',
  'PROHIBITED_CONTENT',
  'SPII',
  'ESCALATION',
  'MODEL_ARMOR',
  'IMAGE_SAFETY',
  'IMAGE_PROHIBITED_CONTENT',
  'IMAGE_RECITATION',
];

const versioned = (basePath: string) => (/\/v\d\w*(?:\/|$)/.test(basePath) ? '' : '/v1beta');

export const gemini: Api = {
  baseUrl: 'https://generativelanguage.googleapis.com',
  variables: { baseUrl: 'GOOGLE_GEMINI_BASE_URL', keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'] },

  route(basePath, model) {
    const name = encodeURIComponent(model.replace(/^models\//, ''));
    return `${versioned(basePath)}/models/${name}:streamGenerateContent?alt=sse`;
  },

  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),

  body: (order) => ({
    systemInstruction: order.prompt.system ? { parts: [{ text: order.prompt.system }] } : undefined,
    contents: [{ role: 'user', parts: [{ text: order.prompt.user }] }],
    generationConfig: { maxOutputTokens: order.outputTokens, thinkingConfig: thinking(order) },
  }),

  read(payload, parsedReply) {
    const candidate = valueAt(payload, 'candidates', 0);
    for (const part of listAt(candidate, 'content', 'parts')) {
      if (valueAt(part, 'thought')) parsedReply.reasoned = true;
      else parsedReply.text += textAt(part, 'text');
    }
    parsedReply.stops.push(textAt(candidate, 'finishReason'));
    const blocked = textAt(payload, 'promptFeedback', 'blockReason');
    if (blocked) parsedReply.refusal = `the prompt was blocked (${blocked})`;
    parsedReply.usages.push(valueAt(payload, 'usageMetadata'));
  },

  bill(usage) {
    const count = (name: string) => amountAt(usage, `${name}TokenCount`);
    const reasoning = count('thoughts') ?? 0;
    const output = (count('candidates') ?? 0) + reasoning;
    return billed({ input: count('prompt'), output, cached: count('cachedContent'), reasoning });
  },

  stops: {
    STOP: 'ok',
    MAX_TOKENS: 'truncated',
    CONTINUATION: 'truncated',
    ...Object.fromEntries(REFUSALS.map((reason) => [reason, 'refusal' as const])),
  },

  models: {
    route: (basePath) => `${versioned(basePath)}/models?pageSize=1000`,
    read: (list) =>
      listAt(list, 'models').map((model) => {
        const methods = listAt(model, 'supportedGenerationMethods');
        return {
          id: textAt(model, 'name').replace(/^models\//, ''),
          unfit: methods.length > 0 && !methods.includes('generateContent'),
        };
      }),
  },
};

/** Gemini 2.5 takes a budget, later models a level, and earlier ones neither. */
function thinking({ model, effort }: Order): object | undefined {
  if (!effort || /gemma|gemini-(?:1|2\.0)/.test(model)) return undefined;
  if (model.includes('gemini-2.5')) return { thinkingBudget: effort === 'low' ? 1024 : 8192 };
  return { thinkingLevel: effort.toUpperCase() };
}
