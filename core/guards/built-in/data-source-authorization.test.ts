import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

const cogs = [{ id: 'model', api: 'openai-chat', model: 'm', base_url: 'https://llm.acme.test/v1' }];

test.each([
  [undefined, false],
  [['LLM.acme.test'], false],
  [['llm.acme.test:443'], false],
  [['*.acme.test'], false],
  [[], true],
  [['acme.test'], true],
  [['*.me.test'], true],
  [['llm.acme.test:8443'], true],
])('with hosts %j, unauthorized is %s', async (hosts, unauthorized) => {
  const result = await check('data-source-authorization-guard', { settings: { cogs, hosts } });
  expect(result.signals).toEqual({ unauthorized_source: unauthorized });
});

test('says that it cannot see where an agent connects', async () => {
  const settings = { cogs: [{ id: 'agent', command: 'agent' }], hosts: ['localhost'] };
  expect((await check('data-source-authorization-guard', { settings })).findings).toContain('`agent`');
});
