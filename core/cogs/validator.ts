import type { WireReply } from '../http/types';
import type { Api, Billed, ParsedReply } from './apis/api';
import { errorIn, isTransientStatus, excerpt, readError, type ProviderError } from './errors';
import { merged, textAt } from '../json';
import { payloadsOf, type Payloads } from './payloads';
import { visibleText } from './reasoning';
import type { Verdict } from './types';

export interface Validation {
  verdict: Verdict;
  reason?: string;
  /** The visible text. It is an answer only when the verdict is `ok`. */
  text: string;
  /** The model ran out of tokens, or spent them all on thinking, so more of them may help. */
  wantsRoom?: boolean;
  /** The address is not that of a model, or the account cannot use it, though the status was 200. */
  hopeless?: boolean;
  billed?: Billed;
  error?: ProviderError;
}

const NOT_SERVED =
  /endpoint|not found|no models? (?:is )?loaded|unknown (?:model|route|path)|api.key|unauthori[sz]ed/i;

type Finding = Omit<Validation, 'text' | 'billed'>;

/** The response validator. Everything that could say "this is no answer" is read before the content is. */
export function validate(api: Api, reply: WireReply): Validation {
  const body = payloadsOf(reply.body);
  const parsedReply: ParsedReply = { text: '', reasoned: false, stops: [], refusal: '', usages: [] };
  for (const payload of body.payloads) {
    parsedReply.error ||= errorIn(payload);
    api.read(payload, parsedReply);
  }
  const text = visibleText(parsedReply.text);
  const billed = api.bill(merged(parsedReply.usages));
  const thought = parsedReply.reasoned || text !== parsedReply.text || (billed?.reasoning ?? 0) > 0;
  const finding =
    byStatus(reply, body, parsedReply) ??
    byError(parsedReply) ??
    byRefusal(parsedReply) ??
    byCompleteness(reply, body, parsedReply) ??
    byStopReason(api, parsedReply) ??
    byContent(text, thought);
  return { ...finding, text, billed };
}

export function byContent(text: string, thought: boolean): Finding {
  if (text.trim() !== '') return { verdict: 'ok' };
  const reason = thought ? 'The model reasoned, but gave no answer.' : 'The reply was empty.';
  return { verdict: 'empty_content', reason, wantsRoom: thought };
}

function byStatus(
  { status, headers, body }: WireReply,
  parsed: Payloads,
  parsedReply: ParsedReply,
): Finding | undefined {
  if (status === 200) return undefined;
  const [json] = parsed.payloads;
  const page = body.slice(0, 4000).replace(/<[^<>]*>/g, ' ');
  const error = readError(parsedReply.error || (textAt(json, 'message') ? json : page));
  // OpenAI calls it a rate limit when one request is more than a minute's tokens, which no wait mends.
  const tooLarge = status === 413 || /^request too large/i.test(error.message);
  error.overflow ||= tooLarge;
  // OpenRouter answers 402 with a wait while a payment is on its way.
  const passes = isTransientStatus(status) || (status === 402 && headers['retry-after'] !== undefined);
  const lasts = error.exhausted || tooLarge || (status === 500 && (error.lasting || error.overflow));
  return {
    verdict: passes && !lasts ? 'transport' : 'request_error',
    reason: error.message ? `HTTP ${status}: ${error.message}` : `HTTP ${status}`,
    error,
  };
}

function byError(parsedReply: ParsedReply): Finding | undefined {
  if (!parsedReply.error) return undefined;
  const error = readError(parsedReply.error);
  const reason = `The server sent an error under status 200: ${error.message || 'no message'}`;
  if (error.transient) return { verdict: 'transport', reason, error };
  const hopeless = error.exhausted || error.lasting || NOT_SERVED.test(error.message);
  return { verdict: 'error_body', reason, error, hopeless };
}

function byRefusal({ refusal }: ParsedReply): Finding | undefined {
  return refusal.trim() ? { verdict: 'refusal', reason: `Refused: ${excerpt(refusal)}` } : undefined;
}

function byCompleteness(
  { cut, body }: WireReply,
  parsed: Payloads,
  parsedReply: ParsedReply,
): Finding | undefined {
  if (cut?.endless)
    return {
      verdict: parsedReply.text || parsedReply.reasoned ? 'truncated' : 'transport',
      reason: cut.reason,
    };
  if (parsed.garbled) return { verdict: 'transport', reason: cut?.reason ?? 'The reply arrived damaged.' };
  if (parsedReply.stops.some(Boolean)) return undefined;
  if (cut || parsed.form === 'stream') {
    return { verdict: 'transport', reason: cut?.reason ?? 'The stream ended before a stop reason came.' };
  }
  const what = parsed.form === 'json' ? 'has no stop reason' : "is not a model's reply";
  return { verdict: 'error_body', reason: `The body ${what}: ${excerpt(body)}`, hopeless: !parsedReply.text };
}

function byStopReason(api: Api, { stops }: ParsedReply): Finding | undefined {
  for (const stop of stops.filter(Boolean)) {
    const verdict = (Object.hasOwn(api.stops, stop) && api.stops[stop]) || 'error_body';
    if (verdict === 'ok') continue;
    const what = verdict === 'truncated' ? 'was cut off at the token limit' : 'did not end normally';
    return { verdict, reason: `The reply ${what} (${excerpt(stop)}).`, wantsRoom: verdict === 'truncated' };
  }
  return undefined;
}
