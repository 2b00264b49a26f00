import { afterEach, describe, expect, test, vi } from 'vitest';
import { cogWith, errorReply, modelWith, serve } from '../../test/support/asking';
import { APIS, apiOf } from './apis/registry';
import { endpointOf } from './endpoint';
import { keyFor, keysOf, withoutKeys } from './keys';

afterEach(() => vi.unstubAllEnvs());

const KEY = 'a-key-for-these-tests';
const limits = (requests) => requests.map(({ body }) => body.max_tokens);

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

  test("a request that is more than a minute's tokens is made smaller", async () => {
    const message = 'Request too large for m on tokens per min (TPM): Limit 30000, Requested 34000.';
    const { ask, requests, waits } = await modelWith([
      errorReply(429, { message, code: 'rate_limit_exceeded' }),
      'Yes.',
    ]);
    expect([(await ask({ purpose: 'plan' })).kind, waits]).toEqual(['answer', []]);
    expect(limits(requests)[1]).toBeLessThan(25_000);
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
