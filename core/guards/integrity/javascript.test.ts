import { expect, test } from 'vitest';
import { compareTestFile } from './compare-file';

const compare = (from, to) => {
  const [before, after] = [from, to].map((line) => `${line}\ntest('a', () => assert.equal(f(), 1));\n`);
  return compareTestFile('a.test.js', before, after, { gone: new Set(), came: new Set() });
};

test.each([
  ["import test from 'node:test';", "import { test } from 'node:test';", 0],
  ["const test = require('node:test');", "const { test } = require('node:test');", 0],
  ["import assert from 'node:assert/strict';", "import { strict as assert } from 'node:assert';", 0],
  ["const assert = require('assert');", "const assert = require('node:assert').strict;", 0],
  ["import { strict as assert } from 'node:assert';", "import assert from 'node:assert';", 1],
  ["import test from 'node:test';", "import { skip as test } from 'node:test';", 1],
])('%s to %s has %i weakenings', async (from, to, count) => {
  expect(await compare(from, to)).toHaveLength(count);
});
