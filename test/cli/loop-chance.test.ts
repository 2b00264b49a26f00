// Tests that fail by chance cost no attempt, and undo no fix.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { agent, BUGGY, FIX, isolatedLoop, loop, testFile } from '../support/loop';
import { tempFolder } from '../support/project';
import { SLOW, wholeRuns, writes } from '../support/slow-suite';

/** A test that passes when this holds for `n`, the number of times that it has run. */
function counting(condition) {
  const counter = JSON.stringify(join(tempFolder({ n: '' }), 'n'));
  const count = `const fs = require('fs'); fs.appendFileSync(${counter}, 'x'); const n = fs.statSync(${counter}).size;`;
  return testFile('add', { 'coin toss': `${count} assert.ok(${condition});` });
}

test('a failure that passes when repeated is named, and no Cog is asked', async () => {
  const cog = agent('c', writes('a + b /* */'));
  const run = await isolatedLoop([cog], { files: { ...FIX, 'coin.test.js': counting('n > 1') } }).run();
  expect([run.exitCode, run.end.reason]).toEqual([1, expect.stringMatching(/flaky.*coin toss/)]);
  expect(cog.prompts()).toEqual([]);
});

test('a flaky test is not worked on, and does not undo the fix of another', async () => {
  const cog = agent('c', [{ write: FIX }]);
  const run = await isolatedLoop([cog], {
    files: { ...BUGGY, 'coin.test.js': counting('n % 2 === 0') },
  }).run();
  expect(run.states).toEqual(['c resolved']);
  expect(cog.prompts()[0]).not.toContain('- coin toss');
});

test('in a slow suite, a failure that passes by itself costs no further whole run', async () => {
  const cog = agent('c', [{ write: FIX }]);
  const files = { ...BUGGY, 'slow.test.js': SLOW, 'coin.test.js': counting('n > 1') };
  const run = await isolatedLoop([cog], { files }).run();
  expect([run.states, wholeRuns(run)]).toEqual([['c resolved'], 2]);
  expect(run.of('notice')[0].message).toMatch(/flaky.*coin toss/);
  expect(cog.prompts()[0]).not.toContain('coin toss');
});

test('one that fails only beside other tests is worked on once the whole suite fails it again', async () => {
  const shared = testFile('add', {
    dirties: 'global.dirty = it.dirty ?? 1;',
    needs: 'assert.ok(!global.dirty);',
  });
  const cog = agent('c', [{ write: FIX }, { write: { 'add.js': `${FIX['add.js']}exports.dirty = 0;\n` } }]);
  const run = await isolatedLoop([cog], {
    files: { ...BUGGY, 'slow.test.js': SLOW, 'shared.test.js': shared },
  }).run();
  expect(run.states).toEqual(['c progress', 'c resolved']);
  expect(cog.prompts().map((prompt) => prompt.includes('- needs'))).toEqual([false, true]);
});

test('tests that fail by chance beside the fix, one in each run, do not undo it', async () => {
  const marks = JSON.stringify(tempFolder());
  const once = (name, when = 'true') =>
    `const fs = require('fs'), mark = ${marks} + '/${name}';
      if (it.add(1, 1) === 2 && ${when} && !fs.existsSync(mark)) assert.fail(fs.mkdirSync(mark));`;
  const coins = testFile('add', { second: once('b', `fs.existsSync(${marks} + '/a')`), first: once('a') });
  const it = isolatedLoop([agent('c', [{ write: FIX }])], { files: { ...BUGGY, 'coin.test.js': coins } });
  const run = await it.run();
  expect([run.states, it.status()]).toEqual([['c resolved'], ' M add.js\n']);
  expect(run.of('notice').map(({ message }) => /flaky: (.*)\./.exec(message)?.[1])).toEqual([
    'first',
    'second',
  ]);
});

test('a fix with which every run of the whole suite fails another test waits', async () => {
  const tally = JSON.stringify(join(tempFolder(), 'tally'));
  const turn = `exports.turn = 0;
      const fs = require('fs');
      if (require('./add').add(1, 1) === 2 && !process.execArgv.join().includes('name-pattern')) {
        fs.appendFileSync(${tally}, '.');
        exports.turn = fs.readFileSync(${tally}).length;
      }`;
  const coins = Object.fromEntries([1, 2, 3].map((n) => [`coin ${n}`, `assert.ok(it.turn !== ${n});`]));
  const files = {
    ...BUGGY,
    'slow.test.js': SLOW,
    'turn.js': turn,
    'coin.test.js': testFile('turn', coins),
  };
  const { end } = await isolatedLoop([agent('c', [{ write: FIX }])], { files }).run();
  expect([end.outcome, end.reason]).toEqual(['waiting', expect.stringMatching(/three runs.*coin 3/)]);
});

test('a fix that breaks a test only beside others is sent back', async () => {
  const shared = testFile('add', {
    dirties: 'global.dirty = it.dirty;',
    needs: 'assert.ok(!global.dirty);',
  });
  const cog = agent('c', [{ write: { 'add.js': `${FIX['add.js']}exports.dirty = 1;\n` } }, { write: FIX }]);
  const run = await isolatedLoop([cog], { files: { ...BUGGY, 'shared.test.js': shared } }).run();
  expect(run.of('iteration').map(({ kept }) => kept)).toEqual([false, true]);
});

test('a flaky test that the fix breaks beside others is not cleared by passing alone', async () => {
  const dirties = testFile('add', { dirties: 'global.dirty = it.dirty;' });
  const coin = counting('n !== 1 && n !== 3 && !global.dirty').split('\n').at(-2);
  const cog = agent('c', [{ write: { 'add.js': `${FIX['add.js']}exports.dirty = 1;\n` } }, { write: FIX }]);
  const files = { ...BUGGY, 'slow.test.js': SLOW, 'coin.test.js': `${dirties}${coin}` };
  const run = await isolatedLoop([cog], { files }).run();
  expect(run.of('notice')[0].message).toMatch(/are flaky.*coin toss/);
  expect(run.of('iteration').map(({ kept }) => kept)).toEqual([false, true]);
});

test("a lucky pass is not repeated from a task runner's cache", async () => {
  const cached = join(tempFolder(), 'cached');
  const tasks = `const fs = require('fs'), cached = ${JSON.stringify(cached)};
      if (require('./add').add(1, 1) !== 2) process.exit(1);
      if (!fs.existsSync(cached)) fs.mkdirSync(cached);
      else if (process.env.TURBO_FORCE && process.env.NX_SKIP_NX_CACHE) process.exit(1);`;
  const files = { ...BUGGY, 'tasks.js': tasks };
  const run = await loop([agent('c', [{ write: FIX }])], { files, test: 'node tasks.js' }).run();
  expect(run.states).toEqual(['c flaky', 'c flaky']);
});

test('a failure that only CI=true causes costs no attempt', async () => {
  const cog = agent('c', [{}]);
  const it = isolatedLoop([cog], {
    files: { ...FIX, 'ci.test.js': testFile('add', { local: 'assert.ok(!process.env.CI);' }) },
  });
  expect((await gatehouse(it.root, ['run'], { env: { CI: '' } })).exitCode).toBe(0);
  expect(cog.prompts()).toEqual([]);
});
