// A small project with a bug, and what a model might say about it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const BUGGY = `function total(items) {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}

module.exports = { total };
`;
export const FIXED = BUGGY.replace('item.price', 'item.price * item.quantity');

export const CART = {
  'package.json': JSON.stringify({ name: 'cart', scripts: { test: 'node --test' } }),
  'cart.js': BUGGY,
  'cart.test.js': `const assert = require('node:assert/strict');
const { test } = require('node:test');
const { total } = require('./cart');

test('an empty cart is free', () => {
  assert.equal(total([]), 0);
});

test('counts every unit', () => {
  const items = [{ price: 5, quantity: 3 }];
  assert.equal(total(items), 15);
});
`,
};

export function patch(path, before, after) {
  return `${path}\n<<<<<<< SEARCH\n${before && `${before}\n`}=======\n${after}\n>>>>>>> REPLACE\n`;
}

const LOOP = '  for (const item of items) sum += item.price;';
const summing = (term) => patch('cart.js', LOOP, LOOP.replace('item.price', term));
export const USELESS = `The price may be text.\n\n${summing('Number(item.price)')}`;
export const WRONG = `The quantity is left out.\n\n${summing('item.price + item.quantity')}`;
export const RIGHT = `Each unit has to be counted.\n\n${summing('item.price * item.quantity')}`;
const UNITS_TEST = '  assert.equal(total(items), 15);';
export const WEAKENING = patch('cart.test.js', UNITS_TEST, UNITS_TEST.replace('15', '5'));

/** Settings with these Cogs, all served by one scripted server. JSON is YAML. */
export function settingsFor(url, ids = ['small'], more = {}) {
  const cogs = ids.map((id) => ({
    id,
    api: 'openai-chat',
    base_url: url,
    model: id,
    price: { input: 3, output: 15 },
  }));
  return JSON.stringify({ test: 'node --test', cogs, ...more }, null, 2);
}

export function gate(
  id,
  { when = 'confidence < 0.8', guard = 'confidence-guard', then = 'human_review_required' } = {},
) {
  return `id: ${id}\nname: ${id}\nguards: [${guard}]\nthen: ${then}\nreviewers: [maintainer]\nwhen: ${when}\n`;
}

/** A committed repository, in the scratch folder that the launcher removes. */
export function makeProject(files, name = 'cart') {
  const root = join(mkdtempSync(join(process.env.GATEHOUSE_TEST_FOLDER!, 'project-')), name);
  const write = (more) => {
    for (const [path, content] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content as string);
    }
  };
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  write(files);
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test User');
  git('config', 'user.email', 'user@example.com');
  git('add', '-A');
  git('commit', '-q', '-m', 'Start');
  return { root, write, git, read: (path) => readFileSync(join(root, path), 'utf8') };
}
