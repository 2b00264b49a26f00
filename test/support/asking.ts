import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { createCog } from '../../core/cogs/create';
import { startModelServer } from './model-server';

export const REPLY_CASES = readFileSync('test/cases/replies.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** A scripted server that is closed when the test ends. */
export async function serve(replies) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  return server;
}

/** A Cog, with a record of its calls and waits. The default prompt fills a tenth of its budget. */
export function cogWith(settings, options = {}) {
  const cog = createCog(
    { id: 'c', ...settings },
    { root: process.cwd(), host: {}, outageMs: 60_000, env: process.env, ...options },
  );
  const cancel = new AbortController();
  const [calls, waits, retries] = [[], [], []] as any[][];
  const context = {
    signal: cancel.signal,
    onCall: async (call) => void calls.push(call),
    onBackoff: async (wait) => void waits.push({ ...wait, from: Date.now() }),
    beforeRetry: async () => void retries.push(calls.length),
  };
  const prompt = async (budget) => ({ system: 'Rules.', user: 'x'.repeat(Math.ceil(budget / 10)) });
  const ask = (question = {}) => cog.ask({ purpose: 'repair', prompt, ...question }, context);
  return {
    cog,
    context,
    ask,
    calls,
    waits,
    retries,
    cancel,
    verdicts: () => calls.map((call) => call.verdict),
  };
}

export async function modelWith(replies, settings = {}, options = {}) {
  const server = await serve(replies);
  const { url, requests } = server;
  return {
    url,
    requests,
    ...cogWith({ api: 'openai-chat', base_url: url, model: 'm', ...settings }, options),
  };
}

export function errorReply(status, error, headers = {}) {
  return { status, headers, body: JSON.stringify({ error }) };
}
