import { isLoopback } from '../http/loopback';
import { send } from '../http/send';
import type { CogSettings } from '../spec/settings';
import { accessTo } from './access';
import { adviceFor, adviceForFailure, withAdvice } from './advice';
import type { Api, ListedModel } from './apis/api';
import { urlFor } from './endpoint';
import { parseJson } from '../json';
import type { CogHost } from './types';
import { validate } from './validator';

const TIMEOUT_MS = 8000;

/** `fatal`: a prompt would fail in the same way. Otherwise the server may only keep no list, or be busy. */
export type Listing = { models: ListedModel[] } | { problem: string; fatal: boolean };

/** Asks a Cog's server which models it has. That costs nothing, and sends no code. */
export async function listModels(api: Api, cog: CogSettings, host: CogHost): Promise<Listing> {
  const access = await accessTo(api, cog, host);
  if (typeof access === 'string') return { problem: access, fatal: true };
  const { base, headers, withoutEcho } = access;
  const url = urlFor(base, (basePath) => api.models.route(basePath));
  const reply = await send({ url, headers, timeoutMs: TIMEOUT_MS });
  if ('failure' in reply) {
    const fatal = reply.permanent || (reply.unreached && isLoopback(base));
    return { problem: withAdvice(reply.failure, fatal ? adviceForFailure(cog, reply) : ''), fatal };
  }
  const list = parseJson(reply.body);
  const models = api.models.read(list).filter(({ id }) => id !== '');
  if (
    reply.status === 200 &&
    (models.length > 0 || /^\s*\{.*"(?:data|models)": *(?:\[\s*\]|null)/s.test(reply.body))
  )
    return { models };
  const { reason = '', error } = validate(api, { ...reply, body: withoutEcho(reply.body) });
  // A key may be let through for prompts and not for the list.
  const badKey =
    (reply.status === 401 || /api key not valid/i.test(reason)) && !/scope|permission/i.test(reason);
  if (badKey) return { problem: withAdvice(reason, adviceFor(cog, reply, error)), fatal: true };
  const advice =
    [200, 404].includes(reply.status) && !base.pathname.includes('/v1')
      ? '`base_url` usually ends in /v1.'
      : '';
  return { problem: withAdvice(`${base.host} gives no list of models. ${reason}`, advice), fatal: false };
}
