import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { hiddenText } from './names';
import { runSuite } from './suite';

const starts = (...commands) =>
  `for (const line of ${JSON.stringify(commands)})
    if (require('child_process').spawnSync(line, { shell: true, stdio: 'inherit' }).status) process.exit(1);`;
const says = (text) => `console.log(${JSON.stringify(text)}); process.exit(1);`;
const FILES = {
  'old.test.js': "require('node:test')('old', () => { throw new Error('old'); });",
  'new.test.js': "require('node:test')('new', () => {});",
  'twin.test.js': "require('node:test')('old', () => { throw new Error('old'); });",
  'lint.js': says('notes.txt:1: an old finding'),
  'check.js': says('notes.txt:1: an old finding'),
  'unread-lint.js': says('untidy'),
  'notes.txt': 'x\n',
  'lint-and-test.js': starts('node lint.js', 'node --test new.test.js'),
  'two-suites.js': starts('node old.test.js', 'node new.test.js'),
  'prepare.js': `// Makes what the tests need.\n${starts('cd .')}`,
  'thin.js': "require('./lint-and-test');",
  'asserts.js': "console.log('ok first'); require('assert').equal(1, 2); console.log('ok third');",
  'own-runner.js': says('FAIL first\nok second\n1 passed, 1 failed'),
  'port.test.js': "require('node:test')('serves', () => { throw new Error('listen EADDRINUSE: :::3000'); });",
  'scripts/test': '#!/bin/sh\nset -e\nnode lint.js\nnode --test new.test.js\n',
};

test.each([
  ['node lint-and-test.js', 'the rest of `node lint-and-test.js`'],
  ['node two-suites.js', 'the rest of `node two-suites.js`'],
  [
    'node two-suites.js && node --test new.test.js',
    'the rest of `node two-suites.js`, `node --test new.test.js`',
  ],
  ['node lint.js && node two-suites.js', 'the rest of `node two-suites.js`'],
  ['node thin.js', 'the rest of `node thin.js`'],
  ['node asserts.js', 'some tests'],
  ['node prepare.js && node --test old.test.js', undefined],
  ['node --test port.test.js', 'tests whose port is taken, as by a dev server,'],
  ['node own-runner.js', undefined],
  ['node check.js', undefined],
  ['node unread-lint.js', undefined],
  ...(process.platform === 'win32'
    ? []
    : [
        ['sh scripts/test', '`node --test new.test.js`'],
        ['sh -c "node old.test.js && node new.test.js"', 'the rest of `sh`'],
      ]),
])('a failure of `%s` may hide %s', async (command, hidden) => {
  const options = { root: tempFolder(FILES), env: process.env, timeoutMs: 60_000, touched: [], goesOn: true };
  const run = await runSuite({ ...options, command });
  expect([run.status, hiddenText(run)]).toEqual(['failed', hidden]);
});

test.each([
  [['old', 'twin'], 2],
  [['new', 'twin'], 1],
  [['new', 'old', 'twin'], 2],
])('the steps %j, whose failing tests have one name, give %d failures', async (files, count) => {
  const command = files.map((file) => `node --test ${file}.test.js`).join(' && ');
  const options = { root: tempFolder(FILES), env: process.env, timeoutMs: 60_000, touched: [], goesOn: true };
  expect((await runSuite({ ...options, command })).failures).toHaveLength(count);
});
