import { expect, test } from 'vitest';
import { cogWith } from '../../test/support/asking';

const text = (said) => ({ kind: 'text', text: said, model: 'm', usage: null });
const error = (code, message) => ({ kind: 'error', code, message });

function editorWith(...replies) {
  const editorModel = { maxInputTokens: async () => 1000, send: async () => replies.shift() };
  return cogWith({ api: 'vscode' }, { host: { editorModel } });
}

test('an answer says that truncation was not checked, and fits the model', async () => {
  const { ask, calls } = editorWith(error('Unknown', 'Rate limit exceeded'), text('<think>Hm.</think>Yes.'));
  expect(await ask()).toEqual({ kind: 'answer', text: 'Yes.', truncationChecked: false });
  expect(calls).toMatchObject([{ verdict: 'transport' }, { verdict: 'ok', costUsd: null }]);
  expect(calls[1].prompt.user).toHaveLength(100);
});

test.each([
  [text(' \n'), 'unusable', 'empty_content'],
  [error('Unknown', 'Response too long.'), 'unusable', 'truncated'],
  [error('Unknown', 'Something else'), 'unusable', 'error_body'],
  [error('NoPermissions', 'No consent'), 'misconfigured', 'request_error'],
  [error('Blocked', 'The monthly quota is spent'), 'misconfigured', 'request_error'],
])('%j is %s', async (reply, kind, verdict) => {
  const { ask, verdicts } = editorWith(reply);
  expect([(await ask()).kind, verdicts()]).toEqual([kind, [verdict]]);
});

test('outside the editor it says where to run', async () => {
  expect(await cogWith({ api: 'vscode' }).ask()).toMatchObject({
    reason: expect.stringContaining('VS Code'),
  });
});
