import { afterEach, expect, test, vi } from 'vitest';
import { costOf } from './cost';
import { keyFor, keysOf, missingKey, withoutKeys } from './keys';

afterEach(() => vi.unstubAllEnvs());

const official = { id: 'c', api: 'openai-chat', model: 'm' };
const at = (base_url, more = {}) => ({ ...official, base_url, ...more });

test("a maker's variable goes only to the maker", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'from-env\n');
  expect(await keyFor(official, {})).toBe('from-env');
  expect(await keyFor(at('https://api.openai.com.example/v1'), {})).toBeUndefined();
  expect(await keysOf([], {})).toContain('from-env');
});

test('a stored key goes only to the origin that it was entered for', async () => {
  const host = { storedKey: async (origin) => (origin === 'https://gateway.example' ? 'stored' : undefined) };
  expect(await keyFor(at('https://gateway.example/v1'), host)).toBe('stored');
  for (const url of [
    'http://gateway.example',
    'https://gateway.example:8443',
    'https://gateway.example@other.example',
  ]) {
    expect(await keyFor(at(url), host)).toBeUndefined();
  }
});

test('a missing or broken key is named; a local server needs none', async () => {
  vi.stubEnv('MY_KEY', '');
  const cog = at('http://127.0.0.1/v1', { key_env: 'MY_KEY' });
  expect(await missingKey(cog, {})).toContain('MY_KEY');
  vi.stubEnv('MY_KEY', 'two\nlines');
  expect(await missingKey(cog, {})).toContain('line break');
  expect(await missingKey(at('http://127.0.0.1/v1'), {})).toBeUndefined();
});

test('tests and Guards get no keys', () => {
  const env = { PATH: '/bin', MY_KEY: 'a', Anthropic_Api_Key: 'b' };
  expect(withoutKeys(env, [{ id: 'c', key_env: 'MY_KEY' }])).toEqual({ PATH: '/bin' });
});

test('a cost comes from the price, else from the server, else is unknown', () => {
  const billed = { input: 3e6, output: 1e6, cached: 1e6, cacheWritten: 1e6, reasoning: 0 };
  expect(costOf(billed, { input: 4, output: 10, cached: 1 })).toBe(4 + 5 + 1 + 10);
  expect(costOf({ ...billed, usd: 7 }, undefined)).toBe(7);
  expect(costOf(billed, undefined)).toBeNull();
  expect(costOf(undefined, { input: 4, output: 10 })).toBeNull();
});
