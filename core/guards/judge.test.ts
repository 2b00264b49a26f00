import { expect, onTestFinished, test } from 'vitest';
import { check } from '../../test/support/guard';
import { startModelServer } from '../../test/support/model-server';
import { FAKE } from '../../test/support/secrets';
import { createCog } from '../cogs/create';

const verdict = (passed, signals = {}, findings = '') => JSON.stringify({ passed, signals, findings });

async function judged(id, scripts, { described = [], summary = 'Fixes the sum.', before, tokens } = {}) {
  const servers = await Promise.all(scripts.map((replies) => startModelServer(replies)));
  onTestFinished(() => Promise.all(servers.map((server) => server.close())));
  const cogs = servers.map(({ url }, at) => ({
    id: `judge-${at}`,
    api: 'openai-chat',
    base_url: url,
    model: 'm',
    context_tokens: tokens,
  }));
  const judges = cogs.map((cog) => createCog(cog, { root: '.', host: {}, outageMs: 0, env: {} }));
  const result = await check(id, {
    before,
    settings: { cogs },
    judges,
    change: { files: described },
    claims: { summary },
  });
  return { result, prompts: servers.map(({ requests }) => requests.map(({ prompt }) => prompt)) };
}

test('the last Cog judges the change against the check, and sees no secret or ignored file', async () => {
  const described = [
    { path: 'a.js', kind: 'modified', diff: `-const key = "${FAKE.stripe}";\n+const total = 3;\n` },
    { path: 'notes.txt', kind: 'added', ignored: true, diff: '+my private notes\n' },
  ];
  const reply = `Let me see.\n\`\`\`json\n${verdict(false, { unsupported_claims: 1 }, 'No cache was added.')}\n\`\`\``;
  const { result, prompts } = await judged('source-grounding-guard', [[''], [reply]], {
    described,
    summary: 'Adds a cache for swordfish99.',
    before: { '.env': 'DB_PASSWORD=swordfish99' },
  });
  expect(result).toEqual({
    status: 'failed',
    signals: { unsupported_claims: 1 },
    findings: 'No cache was added.',
  });
  expect(prompts[0]).toEqual([]);
  const [prompt] = prompts[1];
  for (const part of ['unsupported_claims', 'Adds a cache', '+const total = 3;', 'notes.txt'])
    expect(prompt).toContain(part);
  for (const part of [FAKE.stripe, 'swordfish99', 'private notes']) expect(prompt).not.toContain(part);
});

test('a judge whose reply cannot be read is told why, once', async () => {
  const good = verdict(true, { unsupported_claims: 0 });
  const mended = await judged('source-grounding-guard', [[verdict(true), good]]);
  expect(mended.result.status).toBe('passed');
  expect(mended.prompts[0][1]).toContain('left out the signal `unsupported_claims`');
  const { result, prompts } = await judged('source-grounding-guard', [['Looks fine!', 'Fine!', good]]);
  expect(result.status).toBe('skipped');
  expect(prompts[0]).toHaveLength(2);
});

test('a judge that gives no answer leaves the Guard skipped', async () => {
  const { result } = await judged('source-grounding-guard', [[{ status: 401, body: '{}' }]]);
  expect(result).toEqual({ status: 'skipped', reason: expect.stringContaining('gave no answer') });
});

test('a change that does not fit is not judged in part', async () => {
  const described = [{ path: 'a.js', diff: '+line\n'.repeat(50_000) }];
  const { result, prompts } = await judged('source-grounding-guard', [['']], { described, tokens: 16_000 });
  expect(result).toEqual({ status: 'skipped', reason: expect.stringContaining('does not fit') });
  expect(prompts[0]).toEqual([]);
});

test.each([
  [[true, true], 0],
  [[true, false], 0.5],
  [[false, false], 1],
])('consensus of %j', async (votes, disagreement) => {
  const { result } = await judged(
    'consensus-guard',
    votes.map((vote) => [verdict(vote)]),
  );
  expect(result.signals).toEqual({ consensus_disagreement: disagreement });
});

test('consensus is skipped with one judge, or when one of them is silent', async () => {
  expect((await judged('consensus-guard', [[verdict(true)]])).result.status).toBe('skipped');
  expect((await judged('consensus-guard', [[verdict(true)], ['Hmm.']])).result.status).toBe('skipped');
});
