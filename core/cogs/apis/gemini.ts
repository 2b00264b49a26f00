import { amountAt, listAt, textAt, valueAt } from '../json';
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

export const gemini: Api = {
  baseUrl: 'https://generativelanguage.googleapis.com',
  keyEnv: 'GEMINI_API_KEY',

  route(basePath, model) {
    const version = /\/v\d\w*(?:\/|$)/.test(basePath) ? '' : '/v1beta';
    const name = encodeURIComponent(model.replace(/^models\//, ''));
    return `${version}/models/${name}:streamGenerateContent?alt=sse`;
  },

  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),

  body: (order) => ({
    systemInstruction: order.prompt.system ? { parts: [{ text: order.prompt.system }] } : undefined,
    contents: [{ role: 'user', parts: [{ text: order.prompt.user }] }],
    generationConfig: { maxOutputTokens: order.outputTokens, thinkingConfig: thinking(order) },
  }),

  read(payload, reading) {
    const candidate = valueAt(payload, 'candidates', 0);
    for (const part of listAt(candidate, 'content', 'parts')) {
      if (valueAt(part, 'thought')) reading.reasoned = true;
      else reading.text += textAt(part, 'text');
    }
    const stop = textAt(candidate, 'finishReason');
    if (stop) reading.stops.push(stop);
    const blocked = textAt(payload, 'promptFeedback', 'blockReason');
    if (blocked) reading.refusal = `the prompt was blocked (${blocked})`;

    const usage = valueAt(payload, 'usageMetadata');
    const reasoning = amountAt(usage, 'thoughtsTokenCount') ?? reading.billed?.reasoning ?? 0;
    const earlierVisible = reading.billed ? reading.billed.output - reading.billed.reasoning : 0;
    reading.billed = billed({
      input: amountAt(usage, 'promptTokenCount') ?? reading.billed?.input,
      output: (amountAt(usage, 'candidatesTokenCount') ?? earlierVisible) + reasoning,
      cached: amountAt(usage, 'cachedContentTokenCount') ?? reading.billed?.cached,
      reasoning,
    });
  },

  stops: {
    STOP: 'ok',
    MAX_TOKENS: 'truncated',
    CONTINUATION: 'truncated',
    ...Object.fromEntries(REFUSALS.map((reason) => [reason, 'refusal' as const])),
  },
};

/** Gemini 2.5 takes a budget, later models a level, and earlier ones neither. */
function thinking({ model, effort }: Order): object | undefined {
  if (!effort || /gemma|gemini-(?:1|2\.0)/.test(model)) return undefined;
  if (model.includes('gemini-2.5')) return { thinkingBudget: effort === 'low' ? 1024 : 8192 };
  return { thinkingLevel: effort.toUpperCase() };
}
