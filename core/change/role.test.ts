import { expect, test } from 'vitest';
import { outputsAmong } from './role';

test('a report among fixtures is no output', async () => {
  const outputs = ['junit.xml', 'test/fixtures/__pycache__/a.pyc', 'test/fixtures/app/htmlcov/status.json'];
  const paths = [...outputs, 'test/fixtures/junit.xml', 'pkg/testdata/go/coverage.out'];
  const found = await outputsAmong(
    paths.map((path) => ({ path, existed: false })),
    () => Promise.resolve([]),
  );
  expect([...found]).toEqual(outputs);
});
