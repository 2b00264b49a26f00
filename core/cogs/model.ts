import type { CogSettings } from '../settings/schema';
import { adviceFor } from './advice';
import type { Api, Order } from './apis/api';
import { timeoutMsOf, type Connect, type Turn } from './ask';
import { requestedWait } from './backoff';
import { endpointOf, isOfficial, urlFor } from './endpoint';
import { oneLine } from './errors';
import { post, type NoReply } from './http';
import { keyFor, missingKey, SHORTEST_KEY } from './keys';
import { firstRequestLimits, mendRequestLimits, outputBudget } from './request-limits';
import { estimateTokens } from './tokens';
import type { CogHost, Prompt } from './types';
import { validate, type Validation, type WireReply } from './validator';

const MOST_RAISES = 2;
const MOST_MENDS = 6;
/** The statuses under which servers complain of a request's contents. */
const MENDABLE = [200, 400, 413, 422];

/** A model behind an HTTP API. */
export function connectModel(api: Api, settings: CogSettings, host: CogHost): Connect {
  const model = settings.model ?? '';
  let limits = firstRequestLimits(settings);

  return async ({ purpose }, signal) => {
    const base = endpointOf(settings);
    if (!base) return `The \`base_url\` of Cog \`${settings.id}\` must start with http:// or https://.`;
    const problem = await missingKey(settings, host);
    if (problem) return problem;
    const key = await keyFor(settings, host);
    const url = urlFor(base, (basePath) => api.route(basePath, model));
    const headers = { 'content-type': 'application/json', 'user-agent': 'gatehouse', ...api.headers(key) };
    let raises = 0;
    let mends = 0;

    const orderFor = (prompt: Prompt, outputTokens: number): Order => ({
      model,
      prompt,
      effort: limits.effort ? (purpose === 'plan' ? 'high' : 'low') : undefined,
      outputTokens: limits.limit === 'none' ? undefined : outputTokens,
      swapLimitName: limits.limit === 'swapped',
      askForUsage: limits.askForUsage,
      official: isOfficial(settings),
    });

    /** Changes the next request, if some change may turn this reply into an answer. */
    function adapt(found: Validation, status: number, promptTokens: number, outputTokens: number): boolean {
      if (found.wantsRoom) {
        const larger = outputBudget(limits, purpose, promptTokens, raises + 1);
        return limits.limit !== 'none' && larger > outputTokens && raises++ < MOST_RAISES;
      }
      if (!found.error || found.verdict === 'transport' || !MENDABLE.includes(status)) return false;
      if (mends++ >= MOST_MENDS) return false;
      const mended = mendRequestLimits(limits, found.error, { promptTokens, outputTokens });
      limits = mended ?? limits;
      return mended !== undefined;
    }

    async function call(prompt: Prompt): Promise<Turn> {
      const promptTokens = estimateTokens(prompt);
      const outputTokens = outputBudget(limits, purpose, promptTokens, raises);
      const body = JSON.stringify(api.body(orderFor(prompt, outputTokens)));
      const reply = await post({ url, headers, body, timeoutMs: timeoutMsOf(settings), signal });
      if ('failure' in reply) return failedTurn(reply);
      const found = validate(api, withoutEcho(reply, key));
      return turnOf(found, reply, settings, adapt(found, reply.status, promptTokens, outputTokens));
    }

    return { budget: () => limits.promptTokens, call };
  };
}

/** Some servers quote a key that they reject. */
function withoutEcho(reply: WireReply, key = ''): WireReply {
  if (reply.status === 200 || key.length < SHORTEST_KEY) return reply;
  return { ...reply, body: reply.body.replaceAll(key, '[key]') };
}

function failedTurn({ failure, permanent, unreached }: NoReply): Turn {
  const advice =
    '. Check `base_url` and the proxy variables; NODE_EXTRA_CA_CERTS names a private certificate.';
  return {
    verdict: permanent ? 'request_error' : 'transport',
    reason: permanent ? oneLine(failure).replace(/\.?$/, advice) : oneLine(failure),
    text: '',
    truncationChecked: true,
    turnedAway: unreached,
  };
}

function turnOf(found: Validation, reply: WireReply, settings: CogSettings, retry: boolean): Turn {
  const { verdict, text, billed, error } = found;
  const final = verdict === 'request_error' && !retry;
  const fault = settings.fault_header && reply.headers[settings.fault_header.toLowerCase()];
  return {
    verdict,
    reason: final
      ? `${found.reason?.replace(/\.?$/, '.')} ${adviceFor(settings, reply, error)}`
      : found.reason,
    text,
    billed,
    truncationChecked: true,
    fault: fault ? oneLine(fault) : undefined,
    turnedAway: reply.status !== 200,
    waitMs: requestedWait(reply.headers, Date.now()) ?? error?.waitMs,
    next: retry ? 'retry' : undefined,
  };
}
