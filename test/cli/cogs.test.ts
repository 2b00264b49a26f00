import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { errorReply, REPLY_CASES } from '../support/asking';
import { loop, model, patchTo } from '../support/loop';

test.each([...new Set(REPLY_CASES.map((one) => one.expect))])(
  '%s is emitted as a reply event',
  async (verdict) => {
    const { api, status, headers, body } = REPLY_CASES.findLast((one) => one.expect === verdict);
    const cog = await model('m', [{ status, headers, body }, errorReply(401, {})], { api });
    const run = await loop([cog]).run();
    expect(run.of('reply')[0]).toMatchObject({ verdict, truncation_checked: true, cost_usd: null });
    expect(run.end.outcome).not.toBe('resolved');
  },
);

test('the key reaches the server, and not the tests or the records', async () => {
  const key = 'a-key-for-this-test';
  vi.stubEnv('MY_KEY', key);
  onTestFinished(() => void vi.unstubAllEnvs());
  const replies = [errorReply(503, { message: `Busy, ${key}` }), `${key}\n${patchTo('a + b')}`];
  const cog = await model('m', replies, { key_env: 'MY_KEY' });
  const it = loop([cog], { test: 'node -e "process.exit(process.env.MY_KEY ? 1 : 0)" && node --test' });
  const run = await it.run();
  expect([run.end.outcome, run.states]).toEqual(['resolved', ['m resolved']]);
  expect(cog.prompts()[0]).toContain(`Bearer ${key}`);
  const files = readdirSync(it.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const stored = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  expect(JSON.stringify([run.events, run.stderr, stored])).not.toContain(key);
});
