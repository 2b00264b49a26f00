import { oneLine } from '../text';
import { listAt, textAt, valueAt } from '../json';

/** What a provider's error object says. */
export interface ProviderError {
  message: string;
  /** The parameter at fault, where the server names it. */
  param: string;
  transient: boolean;
  /** Credit, a spending limit or a day's quota has run out, which waiting a while will not mend. */
  exhausted: boolean;
  /** It is a day's quota, which is a rate limit, though too long a one to wait for. */
  daily: boolean;
  /** The server cannot load the model, or its chat template refuses the messages. Local servers call both a 500. */
  lasting: boolean;
  overflow: boolean;
  waitMs?: number;
}

const TRANSIENT_NAMES = new Set([
  'api_error',
  'deadline_exceeded',
  'internal',
  'internal_server_error',
  'overloaded_error',
  'provider_overloaded',
  'provider_unavailable',
  'rate_limit_error',
  'rate_limit_exceeded',
  'resource_exhausted',
  'server',
  'server_error',
  'server_is_overloaded',
  'service_unavailable',
  'timeout',
  'timeout_error',
  'unavailable',
  'unavailable_error',
]);
const EXHAUSTED = /insufficient_quota|spend_limit_reached$|PerDay/;
const LASTING =
  /requires more (?:system |gpu )?memory|(?:insufficient|not enough) (?:system )?(?:memory|resources)|(?:unable to|failed to|error) load(?:ing)? (?:the )?model|runner process has terminated|llama-server process has terminated|system role|roles must alternate|only user and assistant/i;
const OVERFLOW =
  /context[_ ](?:length|size|window|limit)|maximum context|(?:prompt|input) is too long|request_too_large|input token count.{0,40}exceeds|reduce the length/i;

export function isTransientStatus(status: number): boolean {
  return [408, 409, 429].includes(status) || (status >= 500 && status < 600);
}

/** A server's or an agent's words, as one short line. */
export const excerpt = (text: string) => oneLine(text, 400);

/** Whether waiting will help is read from the code and type. The message may say "quota" in either case. */
export function readError(error: unknown): ProviderError {
  const details = listAt(error, 'details');
  const names = [
    ...[valueAt(error, 'code'), valueAt(error, 'status')].map((code) =>
      typeof code === 'number' || typeof code === 'string' ? String(code) : '',
    ),
    textAt(error, 'type'),
    textAt(error, 'metadata', 'error_type'),
    textAt(error, 'details', 'error_code'),
    ...details.flatMap((detail) => listAt(detail, 'violations')).map((quota) => textAt(quota, 'quotaId')),
  ];
  const message = excerpt(textAt(error) || textAt(error, 'message') || names.join(' '));
  const exhausted = names.some((name) => EXHAUSTED.test(name));
  const lasting = LASTING.test(message);
  const delay = details.map((detail) => parseFloat(textAt(detail, 'retryDelay'))).find((s) => s >= 0);
  return {
    message,
    param: textAt(error, 'param'),
    transient:
      !exhausted &&
      !lasting &&
      names.some((name) => TRANSIENT_NAMES.has(name.toLowerCase()) || isTransientStatus(Number(name))),
    exhausted,
    daily: names.some((name) => name.includes('PerDay')),
    lasting,
    overflow: [message, ...names].some((text) => OVERFLOW.test(text)),
    waitMs: delay === undefined ? undefined : delay * 1000,
  };
}

/** The error in a body or an event. `"error": null` is none. */
export function errorIn(payload: unknown): unknown {
  const flat = textAt(payload, 'type') === 'error' || textAt(payload, 'object') === 'error';
  return valueAt(payload, 'error') || (flat ? payload : undefined);
}
