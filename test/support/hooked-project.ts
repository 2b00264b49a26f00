// A small project for trials of the hooks, and what an agent may do to it.
export const ADD = 'exports.add = (a, b) => a + b;\n';
export const BROKEN = ADD.replace('+', '-');
export const TESTS = `const { test } = require('node:test');
const assert = require('node:assert');
const { add } = require('./add');

test('adds', () => {
  assert.equal(add(2, 3), 5);
  assert.equal(add(0, 0), 0);
});
`;
export const WEAKENED = TESTS.replace('  assert.equal(add(2, 3), 5);\n', '');

export const HOOKED_FILES = {
  'add.js': ADD,
  'add.test.js': TESTS,
  'gatehouse.yaml': 'test: node --test\n',
  '.gitignore': '.env\n*.log\n*.local.json\n',
};
