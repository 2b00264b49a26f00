import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { cogWith, errorReply, modelWith, REPLY_CASES, serve } from '../../test/support/asking';
import { eventStream } from '../../test/support/model-server';
import { notify } from '../gates/notify';
import { requestedWait } from './backoff';
import { proxyFor } from '../http/proxy';

afterEach(() => vi.unstubAllEnvs());

const KEY = 'a-key-for-these-tests';
const CUT = { text: 'half', finish: 'length' };
const limits = (requests) => requests.map(({ body }) => body.max_tokens);
const some = (content) => eventStream([{ choices: [{ delta: { content } }] }]);

describe('requests', () => {
  test.each([
    ['openai-chat', '/v1/chat/completions', 'authorization', { reasoning_effort: 'high', stream: true }],
    ['openai-responses', '/v1/responses', 'authorization', { reasoning: { effort: 'high' }, store: false }],
    ['anthropic', '/v1/messages', 'x-api-key', { output_config: { effort: 'high' }, max_tokens: 32_768 }],
    [
      'gemini',
      '/v1/models/m:streamGenerateContent?alt=sse',
      'x-goog-api-key',
      { generationConfig: { thinkingConfig: { thinkingLevel: 'HIGH' } } },
    ],
  ])('%s plans with high effort', async (api, path, header, body) => {
    vi.stubEnv('MY_KEY', KEY);
    const reply = REPLY_CASES.find((one) => one.api === api && one.expect === 'ok');
    const { ask, requests } = await modelWith([{ body: reply.body }], { api, key_env: 'MY_KEY' });
    await ask({ purpose: 'plan' });
    expect(requests).toMatchObject([{ path, body, headers: { [header]: expect.stringContaining(KEY) } }]);
  });

  test('a rejected parameter is dropped or swapped, and stays so', async () => {
    const { ask, requests, verdicts } = await modelWith(({ body }) => {
      if (body.reasoning_effort) return errorReply(400, { message: '"m" does not support thinking' });
      if (body.stream_options) return { status: 422, body: '{"detail":[{"loc":["stream_options"]}]}' };
      if (body.max_tokens) return errorReply(400, { message: "Unsupported parameter: 'max_tokens'" });
      if (body.max_completion_tokens > 2048) return errorReply(400, { message: 'max_tokens: 16384 > 2048' });
      return 'Yes.';
    });
    await ask();
    await ask();
    expect(verdicts()).toEqual([...Array(4).fill('request_error'), 'ok', 'ok']);
    expect(requests[0].body.reasoning_effort).toBe('low');
    expect(requests.at(-1).body.max_completion_tokens).toBe(2048);
  });
});

describe('replies that ran out of room', () => {
  test('are asked for again with more, from then on, and every call is priced', async () => {
    const price = { input: 1, output: 10 };
    const { ask, requests, calls } = await modelWith(['<think>Hm.', 'Whole.'], { price });
    expect(await ask()).toMatchObject({ text: 'Whole.' });
    await ask();
    expect(limits(requests)).toEqual([16_384, 65_536, 65_536]);
    expect(calls.map(({ costUsd }) => costUsd)).toEqual([0.0003, 0.0003, 0.0003]);
  });

  test("stay within the model's limit, and give no text", async () => {
    const { ask, requests, calls } = await modelWith([CUT], { max_output_tokens: 20_000 });
    expect(await ask()).toEqual({ kind: 'unusable', verdict: 'truncated', reason: expect.any(String) });
    expect(limits(requests)).toEqual([16_384, 20_000]);
    expect(calls[0].costUsd).toBeNull();
  });

  test('an overflow shrinks the prompt, and one that lasts says what to do', async () => {
    const overflow = errorReply(400, { message: 'Too much.', code: 'context_length_exceeded' });
    const { ask, requests } = await modelWith([overflow, 'Fits.', overflow]);
    expect(await ask()).toMatchObject({ text: 'Fits.' });
    expect(requests[1].prompt.length).toBeLessThan(requests[0].prompt.length);
    expect(await ask()).toMatchObject({
      kind: 'misconfigured',
      reason: expect.stringContaining('larger context'),
    });
  });

  test('an overflow that only the larger limit caused leaves the prompt whole', async () => {
    const overflow = errorReply(400, { message: "This model's maximum context length is 32768 tokens." });
    const { ask, requests } = await modelWith([CUT, overflow, 'Fits.']);
    const question = { prompt: async (budget) => ({ system: '', user: 'x'.repeat(Math.min(budget, 3000)) }) };
    expect(await ask(question)).toMatchObject({ text: 'Fits.' });
    expect([limits(requests), requests[2].prompt.length]).toEqual([[16_384, 65_536, 31_768], 3000]);
  });

  test('an unknown model is not taken for a rejected parameter', async () => {
    const { ask, calls } = await modelWith([errorReply(404, { message: 'No model k2-thinking' })]);
    expect(await ask()).toMatchObject({ kind: 'misconfigured', reason: expect.stringContaining('`model`') });
    expect(calls).toHaveLength(1);
  });

  test('a stream without end is cut off', async () => {
    const piece = some('la '.repeat(300_000));
    const endless = function* () {
      for (;;) yield piece;
    };
    const { ask, calls } = await modelWith(() => ({ body: endless() }));
    expect(await ask()).toMatchObject({ kind: 'unusable', verdict: 'truncated' });
    expect(calls).toHaveLength(1);
  });
});

describe('faults', () => {
  test("a transport fault waits as the server asks, and records the gateway's word", async () => {
    const busy = errorReply(429, {}, { 'retry-after-ms': '700', 'X-Fault': 'upstream' });
    const dropped = { body: some('half'), drop: true };
    const { ask, calls, waits, verdicts, retries } = await modelWith([busy, dropped, 'Yes.'], {
      fault_header: 'X-FAULT',
    });
    const start = Date.now();
    expect(await ask()).toMatchObject({ text: 'Yes.' });
    expect(verdicts()).toEqual(['transport', 'transport', 'ok']);
    expect(calls[0].fault).toBe('upstream');
    expect(waits[0].until - start).toBeGreaterThanOrEqual(700);
    expect(retries).toEqual([1, 2]);
  });

  test.each([
    [{ 'retry-after': '2' }, 2000],
    [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:09 GMT' }, 9000],
    [{ 'retry-after': '2', 'x-ms-retry-after-ms': '50' }, 50],
    [{ 'retry-after': 'soon' }, undefined],
  ])('%j asks for %s ms', (headers, ms) => expect(requestedWait(headers, 0)).toBe(ms));

  test('faults that last, or a wait that would, are an outage', async () => {
    const down = await modelWith([{ body: '', drop: true }], {}, { outageMs: 300 });
    expect(await down.ask()).toMatchObject({ kind: 'outage', reason: expect.stringContaining('is down') });
    const later = await modelWith([errorReply(503, {}, { 'retry-after': '3600' })]);
    expect(await later.ask()).toMatchObject({ kind: 'outage', reason: expect.stringContaining('3600 s') });
    expect(later.waits).toEqual([]);
  });

  test('a server that never answers is timed out', async () => {
    const { ask, calls } = await modelWith(
      () => new Promise(() => {}),
      { timeout_seconds: 0.2, price: { input: 1, output: 1 } },
      { outageMs: 0 },
    );
    expect(await ask()).toMatchObject({ kind: 'outage', reason: expect.stringContaining('timeout_seconds') });
    expect(calls[0].costUsd).toBeNull();
  });

  test('a server that keeps the line open after the end marker is not waited for', async () => {
    const lingering = async function* () {
      yield eventStream([{ choices: [{ delta: { content: 'Yes.' }, finish_reason: 'stop' }] }, '[DONE]']);
      await new Promise(() => {});
    };
    expect(await (await modelWith(() => ({ body: lingering() }))).ask()).toMatchObject({ text: 'Yes.' });
  });

  test('cancelling ends a call and a wait', async () => {
    const calling = await modelWith(() => new Promise(() => calling.cancel.abort('stop')));
    await expect(calling.ask()).rejects.toBe('stop');
    const waiting = await modelWith([errorReply(503, {}, { 'retry-after': '50' })]);
    waiting.context.onBackoff = async () => waiting.cancel.abort('stop');
    await expect(waiting.ask()).rejects.toBe('stop');
  });

  test('a bad key ends at once, names its variable and is not quoted', async () => {
    vi.stubEnv('MY_KEY', KEY);
    const { ask, calls } = await modelWith([errorReply(401, { message: `Bad key ${KEY}` })], {
      key_env: 'MY_KEY',
    });
    expect(await ask()).toMatchObject({ kind: 'misconfigured', reason: expect.stringContaining('MY_KEY') });
    expect(calls).toHaveLength(1);
    expect(JSON.stringify(calls)).not.toContain(KEY);
  });
});

describe('routes', () => {
  test('a redirect is followed only within the origin', async () => {
    const other = await serve('Elsewhere.');
    const moved = (location) => ({ status: 307, headers: { location }, body: '' });
    const { ask } = await modelWith([moved('/v2'), 'Here.', moved(other.url)]);
    expect(await ask()).toMatchObject({ text: 'Here.' });
    expect(await ask()).toMatchObject({ kind: 'misconfigured', reason: expect.stringContaining(other.url) });
    expect(other.requests).toEqual([]);
  });

  test('proxy variables are honoured, for loopback only when they say so', async () => {
    const [proxy, direct] = [await serve('By proxy.'), await serve('Direct.')];
    const { origin } = new URL(proxy.url);
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, origin);
    vi.stubEnv('no_proxy', 'inside.example');
    expect(proxyFor(new URL('https://outside.example'))).toBe(origin);
    expect(proxyFor(new URL('https://models.inside.example'))).toBeUndefined();
    vi.stubEnv('https_proxy', 'proxy.example:3128');
    expect(proxyFor(new URL('https://outside.example'))).toBe('http://proxy.example:3128');

    const { ask } = cogWith({ api: 'openai-chat', base_url: direct.url, model: 'm' });
    expect(await ask()).toMatchObject({ text: 'Direct.' });
    vi.stubEnv('no_proxy', '<-loopback>');
    expect(await ask()).toMatchObject({ text: 'By proxy.' });
    expect(await notify(direct.url, { told: true }, {})).toBeUndefined();
    expect(proxy.requests.map(({ path }) => path)).toEqual([`${direct.url}/chat/completions`, direct.url]);
  });

  test('a proxy that refuses the tunnel is named, and not waited for', async () => {
    const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 Sign in\r\n\r\n'));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const address = `127.0.0.1:${proxy.address().port}`;
    vi.stubEnv('https_proxy', `http://${address}`);
    vi.stubEnv('no_proxy', '<-loopback>');
    const { ask } = cogWith({ api: 'openai-chat', base_url: `https://${address}`, model: 'm' });
    expect(await ask()).toMatchObject({
      kind: 'misconfigured',
      reason: expect.stringContaining('The proxy answered 407'),
    });
    vi.stubEnv('https_proxy', `socks5://${address}`);
    expect(await ask()).toMatchObject({
      kind: 'misconfigured',
      reason: expect.stringContaining('Only HTTP'),
    });
  });
});
