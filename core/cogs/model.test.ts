import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { cogWith, errorReply, modelWith, REPLY_CASES, serve } from '../../test/support/asking';
import { eventStream } from '../../test/support/model-server';
import { notify } from '../gates/notify';
import { APIS, apiOf } from './apis/registry';
import { requestedWait } from './backoff';
import { endpointOf } from './endpoint';
import { keyFor, keysOf, withoutKeys } from './keys';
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

describe('what a server refuses', () => {
  test.each([
    [400, 'System role not supported'],
    [500, 'Conversation roles must alternate user/assistant/user/assistant/...'],
    [400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."],
  ])('the rules go in the user message after %i %s', async (status, message) => {
    const { ask, requests } = await modelWith(({ body }) =>
      body.messages.length > 1 ? errorReply(status, { message }) : 'Yes.',
    );
    expect(await ask()).toMatchObject({ text: 'Yes.' });
    expect(requests[1].body.messages).toEqual([
      { role: 'user', content: expect.stringMatching(/^Rules.\n\nx/) },
    ]);
  });

  test('a limit that the credit does not cover is lowered', async () => {
    const message =
      'This request requires more credits, or fewer max_tokens. You requested up to 16384 tokens, but can only afford 3000.';
    const { ask, requests } = await modelWith([errorReply(402, { message }), 'Yes.']);
    expect([(await ask()).kind, limits(requests)]).toEqual(['answer', [16_384, 3000]]);
  });

  test.each([
    [
      errorReply(500, { message: 'model requires more system memory (9 GiB)', type: 'api_error' }),
      'smaller `model`',
    ],
    [errorReply(500, 'unable to load model: /models/blob'), 'smaller `model`'],
    [errorReply(200, 'Unexpected endpoint or method. (POST /chat/completions)'), '/v1'],
    [{ body: '<html>Welcome</html>' }, '/v1'],
    [errorReply(429, { code: 'insufficient_quota' }), 'credit'],
  ])('%j can never work', async (reply, advice) => {
    const { ask, calls } = await modelWith([reply]);
    expect([await ask(), calls.length]).toEqual([
      { kind: 'misconfigured', reason: expect.stringContaining(advice) },
      1,
    ]);
  });

  test("a day's quota is a rate limit", async () => {
    const { ask } = await modelWith([
      errorReply(429, { details: [{ violations: [{ quotaId: 'RequestsPerDay' }] }] }),
    ]);
    expect((await ask()).kind).toBe('outage');
  });

  test('a local server that is not running is given up at once, and one that has answered is waited for', async () => {
    const server = await serve('Yes.');
    const settings = { api: 'openai-chat', base_url: server.url, model: 'm' };
    const [early, late] = [cogWith(settings, { outageMs: 100 }), cogWith(settings, { outageMs: 3_600_000 })];
    await early.ask();
    await server.close();
    expect(await late.ask()).toEqual({
      kind: 'misconfigured',
      notRunning: true,
      reason: expect.stringContaining('not running'),
    });
    expect((await early.ask()).kind).toBe('outage');
  });
});

describe('caches', () => {
  const prompt = async () => ({ system: 'Rules.', user: 'abcde\n\nf', repeated: [1, 2, 3, 4, 5, 7] });

  test("Anthropic's marks end the prefixes that are repeated, and no part is blank", async () => {
    const { ask, requests } = await modelWith([errorReply(404, {})], { api: 'anthropic' });
    await ask({ prompt });
    const parts = requests[0].body.messages[0].content.map(
      ({ text, cache_control }) => text + (cache_control ? '|' : ''),
    );
    expect(parts).toEqual(['a', 'b', 'c', 'd|', 'e|', '\n\nf']);
  });

  test("OpenAI's go only to its own models that take them", async () => {
    const input = async (model, official) =>
      APIS['openai-responses'].body({ model, official, prompt: await prompt() }).input;
    expect((await input('gpt-5.6-terra', true))[0].content[3]).toEqual({
      type: 'input_text',
      text: 'd',
      prompt_cache_breakpoint: { mode: 'explicit' },
    });
    expect([await input('gpt-5.4', true), await input('gpt-5.6-terra', false)]).toEqual([
      'abcde\n\nf',
      'abcde\n\nf',
    ]);
  });

  test.each([
    ['openai-chat', { usage: { prompt_tokens: 1e6, prompt_tokens_details: { cache_write_tokens: 8e5 } } }],
    ['openai-responses', { usage: { input_tokens: 1e6, input_tokens_details: { cache_write_tokens: 8e5 } } }],
  ])('%s counts what is written to one', async (api, json) => {
    const { ask, calls } = await modelWith([{ body: JSON.stringify(json) }], {
      api,
      price: { input: 10, output: 0 },
    });
    await ask();
    expect(calls[0].costUsd).toBe(12);
  });
});

describe('Ollama', () => {
  const lines = (...values) => ({ body: values.map((value) => `${JSON.stringify(value)}\n`).join('') });
  const said = (content) => ({ message: { content }, done: false });

  test('is told the context, and to cut nothing', async () => {
    const done = { done: true, done_reason: 'stop', prompt_eval_count: 7, eval_count: 2 };
    const replies = [lines(said('Y'), said('e')), lines(said('Y'), said('es.'), done)];
    const { ask, requests, calls, verdicts } = await modelWith(replies, { api: 'ollama' });
    expect([await ask(), verdicts(), calls[1].usage]).toMatchObject([
      { text: 'Yes.' },
      ['transport', 'ok'],
      { input: 7, output: 2 },
    ]);
    expect(requests[0]).toMatchObject({
      path: '/api/chat',
      body: { truncate: false, options: { num_ctx: 16_384 } },
    });
  });

  test.each([
    ['', 'http://127.0.0.1:11434/'],
    ['0.0.0.0', 'http://127.0.0.1:11434/'],
    [':9', 'http://127.0.0.1:9/'],
    ['box', 'http://box:11434/'],
    ['::1', 'http://[::1]:11434/'],
    ['https://box/ai', 'https://box/ai'],
  ])('with OLLAMA_HOST=%s is at %s', (host, url) => {
    vi.stubEnv('OLLAMA_HOST', host);
    expect(endpointOf({ id: 'c', api: 'ollama' }).href).toBe(url);
  });

  test('is known by its port', () => {
    const cog = { id: 'c', api: 'openai-chat', base_url: 'http://box:11434/v1' };
    expect([apiOf(cog), endpointOf(cog).href]).toEqual([APIS.ollama, 'http://box:11434/']);
  });
});

describe('a gateway', () => {
  test.each([
    ['openai-chat', 'OPENAI_BASE_URL', 'OPENAI_API_KEY', 'authorization'],
    ['anthropic', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY', 'x-api-key'],
    ['anthropic', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'authorization'],
    ['gemini', 'GOOGLE_GEMINI_BASE_URL', 'GOOGLE_API_KEY', 'x-goog-api-key'],
  ])('for %s in %s gets the prompt and %s, and the maker does not', async (api, address, key, header) => {
    const { url, requests } = await serve(errorReply(404, {}));
    vi.stubEnv(address, url);
    vi.stubEnv(key, KEY);
    expect(endpointOf({ id: 'c', api }).href).toBe(url);
    await cogWith({ api, model: 'm' }).ask();
    expect(requests[0].headers[header]).toContain(KEY);
    expect(await keyFor({ id: 'c', api, base_url: APIS[api].baseUrl }, {})).toBeUndefined();
  });

  test('gets its own headers, whose variables are kept as keys are', async () => {
    const headers = { 'X-Pass': 'Token ${PASS}' };
    const { ask, requests, url } = await modelWith(['Yes.'], { headers });
    expect(await ask()).toMatchObject({ kind: 'misconfigured', reason: expect.stringContaining('PASS') });
    vi.stubEnv('PASS', KEY);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: a\r\nX-Cost: b:c');
    await ask();
    vi.stubEnv('OPENAI_BASE_URL', url);
    await ask();
    expect(requests[0].headers).not.toHaveProperty('x-team');
    expect(requests[1].headers).toMatchObject({ 'x-pass': `Token ${KEY}`, 'x-team': 'a', 'x-cost': 'b:c' });
    expect([await keysOf([{ headers }], {}), withoutKeys({ PASS: KEY }, [{ headers }])]).toEqual([
      expect.arrayContaining([KEY]),
      {},
    ]);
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
  });
});
