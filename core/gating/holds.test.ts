import { expect, test } from 'vitest';
import { locatorOf, testHolds } from './holds';

test('a test file that does not load is the place of its failure', () => {
  const changed: any = { path: 'src/a.ts', added: 1, removed: 0, addedLines: [{ line: 97 }] };
  const failure: any = { kind: 'load', test: 'test/b.spec.ts', assertion: 'No tsconfig', locations: [] };
  const [hold] = testHolds({ broken: [failure], added: [] }, locatorOf({ files: [changed] }));
  expect(hold?.findings).toMatchObject([{ path: 'test/b.spec.ts', line: 1 }]);
});
