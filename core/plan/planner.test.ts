import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { createRedactor } from '../secrets/redact';
import { makePlan } from './planner';

const planNaming = (file, name) =>
  JSON.stringify(
    { tasks: [{ id: 't1', description: 'Add tax } to the total', symbols: [{ file, name }] }] },
    null,
    2,
  );
const SOUND = planNaming('src/cart.ts', 'Cart.total');

/** Plans with a Cog that gives these replies in turn. A reply may be a function that first edits the project. */
async function planWith(replies, tokens = 20_000) {
  const { root, write } = project({
    'src/cart.ts': 'export class Cart {\n  total() { return 41; } // Zq8Lw3Rt6Yh1\n}\n',
    '.gitignore': '.env\n',
    '.env': 'DB_PASSWORD=Zq8Lw3Rt6Yh1\n',
    'AGENTS.md': 'Prices are in cents.',
    ...Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`src/page${n}.ts`, `export const page${n} = 1;`]),
    ),
  });
  const [prompts, checks] = [[], []];
  const ask = async (question) => {
    const reply = replies[prompts.length];
    prompts.push({ purpose: question.purpose, ...(await question.prompt(tokens)) });
    const text = typeof reply === 'function' ? reply(write) : reply;
    return typeof text === 'string' ? { kind: 'answer', text, truncationChecked: true } : text;
  };
  const result = await makePlan({
    root,
    goal: 'Add tax to the cart total',
    frames: ['AGENTS.md'],
    cog: { id: 'planner', editsTree: false, ask },
    redactor: createRedactor({ root }),
    context: {},
    afterReply: async () => rmSync(join(root, 'src/tax.ts'), { force: true }),
    onCheck: async (check) => void checks.push(check.outcome),
  });
  return { result, prompts, checks };
}

test('the prompt holds the schema, the frames, the map and the code, and asks for a test', async () => {
  const { result, prompts } = await planWith([SOUND]);
  expect(result).toMatchObject({ kind: 'plan', plan: { tasks: [{ id: 't1', depends_on: [] }] } });
  const [{ purpose, system, user }] = prompts;
  expect(purpose).toBe('plan');
  expect(user).not.toContain('Zq8Lw3Rt6Yh1');
  expect(JSON.parse(/^\{.*$/m.exec(system)[0]).properties.tasks.items.required).toEqual([
    'id',
    'description',
  ]);
  expect(system).toMatch(/a test that shows the goal[^]*Prices are in cents/);
  expect(user).toMatch(/\nsrc\/cart.ts: Cart \{ total \}\n[^]*return 41[^]*Add tax to the cart total/);
});

test('the prompt shrinks to a small budget', async () => {
  const [{ system, user }] = (await planWith([SOUND], 1500)).prompts;
  expect(system.length + user.length).toBeLessThan(1500 * 3);
  expect(user).toContain('Cart { total }');
});

test.each([
  `I looked at {things}.\n\nplan.json\n\`\`\`json\n${SOUND}\n\`\`\`\nDone }`,
  `Draft: {"tasks": []}\nFinal: ${SOUND}`,
])('a plan is found in prose (%#)', async (reply) =>
  expect((await planWith([reply])).checks).toEqual(['ok']),
);

test('a refused plan goes back with the reasons', async () => {
  const { checks, prompts } = await planWith([planNaming('src/cart.ts', 'Cart.totals'), SOUND]);
  expect(checks).toEqual(['unresolved', 'ok']);
  expect(prompts[1].user).toMatch(/"Cart.totals"[^]*Did you mean `Cart.total`\?/);
  expect(prompts[1].system).toBe(prompts[0].system);
});

test('patches, a cut-off plan and what an agent wrote while planning are refused, and then it ends', async () => {
  const { result, checks } = await planWith([
    `${SOUND}\nsrc/tax.ts\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE\n`,
    SOUND.slice(0, -10),
    (write) => {
      write({ 'src/tax.ts': 'export const tax = 1;' });
      return planNaming('src/tax.ts', 'tax');
    },
    SOUND,
  ]);
  expect(checks).toEqual(['schema', 'schema', 'unresolved']);
  expect(result).toEqual({ kind: 'refused', reason: expect.stringContaining('`src/tax.ts` does not exist') });
});

test('no answer is passed on, and is no refused plan', async () => {
  const outage = { kind: 'outage', reason: 'Down' };
  expect(await planWith([outage])).toMatchObject({ result: outage, checks: [] });
});

test('the planner can search and read, and a refusal keeps what it was shown', async () => {
  const replies = ['Search: page299 =\nRead: src/page7.ts:page7', planNaming('src/cart.ts', 'totals'), SOUND];
  const { checks, prompts } = await planWith(replies);
  expect(checks).toEqual(['unresolved', 'ok']);
  expect(prompts[1].user).toMatch(/src\/page299.ts:1: export const page299[^]*const page7 = 1/);
  expect(prompts[2].user.startsWith(prompts[1].user)).toBe(true);
});

test('a planner that is blocked is not asked again', async () => {
  const { result, checks } = await planWith(['Blocked: the goal names no tax rate.']);
  expect([result.kind, checks]).toEqual(['refused', []]);
});
