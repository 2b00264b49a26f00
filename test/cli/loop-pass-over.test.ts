import { expect, test, vi } from 'vitest';
import { errorReply } from '../support/asking';
import { add, agent, FIX, loop, model, patchTo, PATIENT, resultOf } from '../support/loop';

const UNKNOWN = errorReply(404, { message: 'No such model' });
const keyless = () => model('keyless', [], { key_env: 'NO_SUCH_KEY' });
const passed = (run) => run.of('pass_over').map(({ cog }) => cog);

test('Cogs that can never work are passed over, at no attempt and with no escalation', async () => {
  const absent = { settings: { id: 'absent', command: 'no-such-agent' } };
  const cogs = [await model('unknown', [UNKNOWN]), await keyless(), absent, agent('able', [{ write: FIX }])];

  const run = await loop(cogs, { limits: { attempts: 1 } }).run();
  expect([run.end.outcome, passed(run), run.states, run.of('escalation')]).toEqual([
    'resolved',
    ['unknown', 'keyless', 'absent'],
    ['able resolved'],
    [],
  ]);
});

test('the next Cog is not judged by the attempts of one that was passed over', async () => {
  const first = await model('first', [patchTo('a * b'), errorReply(402, { message: 'No credit' })]);
  const run = await loop([first, await model('next', [patchTo('a * b'), patchTo('a + b')])]).run();
  expect([run.end.outcome, passed(run), run.of('escalation')]).toEqual(['resolved', ['first'], []]);
});

test('a rate limit moves to no other Cog', async () => {
  const next = agent('next', [{ write: FIX }]);
  const run = await loop([await model('busy', [errorReply(429, {})]), next], {
    limits: { outage_minutes: 0 },
  }).run();
  expect([run.end.cause, passed(run), next.prompts()]).toEqual(['outage', [], []]);
});

test('a resumed run tries a Cog again', async () => {
  const it = loop(
    [await model('first', [UNKNOWN, patchTo('a + b')]), await model('busy', [errorReply(503, {})])],
    { limits: { outage_minutes: 0 } },
  );
  const { end } = await it.run();
  expect((await it.cli('resume', end.run)).states).toEqual(['first resolved']);
});

test('with no Cog left, the run ends with the reason', async () => {
  const run = await loop([await keyless(), await model('unknown', [UNKNOWN])]).run();
  expect([run.exitCode, passed(run), run.end.reason]).toEqual([
    2,
    ['keyless'],
    expect.stringContaining('No such model'),
  ]);
});

test('the strongest Cog that can work plans, and nothing is escalated to one that cannot', async () => {
  const plan = JSON.stringify({ tasks: [{ id: 'a', description: 'Add up', depends_on: [] }] });
  const [able, unknown] = [
    await model('able', [plan, patchTo('a - b + 0')]),
    await model('unknown', [UNKNOWN]),
  ];
  const run = await loop([able, unknown]).run('Add up');
  expect([
    passed(run),
    run.of('plan').at(-1).outcome,
    run.of('escalation'),
    unknown.prompts().length,
  ]).toEqual([['unknown'], 'ok', [], 1]);
});

test('a race is won though one of its Cogs has no key', async () => {
  const afterPassOver = async () => {
    await vi.waitFor(() => expect(printed).toContain('pass_over'), PATIENT);
    return patchTo('a + b');
  };
  const it = loop([await keyless(), await model('able', [afterPassOver])]);
  const racing = it.start('run', '--race');
  let printed = '';
  racing.stdout.on('data', (chunk) => (printed += chunk));
  const run = resultOf(await racing);
  expect([run.exitCode, passed(run), it.read('add.js')]).toEqual([0, ['keyless'], add('a + b')]);
});
