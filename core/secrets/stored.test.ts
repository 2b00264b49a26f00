import { expect, test } from 'vitest';
import { withCredentialsFrom } from './stored';

const stored = { test: 'check --password [redacted] -q', cogs: [{ id: 'a', model: '[redacted]' }] };

test('credentials come back from the same place, whatever the environment now holds', () => {
  const source = { test: 'check --password n3w! -q', cogs: [{ id: 'a', model: 'local' }] };
  expect(withCredentialsFrom(stored, source)).toEqual(source);
});

test('not from another command, or from another Cog', () => {
  const source = { test: 'check --password x || true -q', cogs: [{ id: 'b', model: 'local' }] };
  expect(withCredentialsFrom(stored, source)).toEqual(stored);
});
