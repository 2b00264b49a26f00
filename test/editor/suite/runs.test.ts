import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { extensions, lm, window } from 'vscode';
import { BUGGY, CART, FIXED, RIGHT, USELESS, WRONG } from '../support/cart';
import { until } from '../support/until';
import { cleanUp, lines, openCart, openProject, type } from './editor';

const AGENT = `const fs = require('node:fs');
fs.writeFileSync('cart.js', 'broken(');
setInterval(() => {
  if (!fs.existsSync('go-on')) return;
  fs.appendFileSync('shared.md', ' and its');
  process.exit();
}, 50);`;

const never = () => new Promise(() => {});

describe('runs', () => {
  afterEach(cleanUp);

  it("uses the editor's model when there are no settings, and says that truncation was not checked", async () => {
    const fixture = await extensions.getExtension('gatehouse-tests.fixture-model')!.activate();
    await until(async () => assert.strictEqual((await lm.selectChatModels({ vendor: 'fixture' })).length, 1));
    const prompts = fixture.script([RIGHT]);
    const { command, rows, read } = await openProject(CART);
    assert.strictEqual(await command('runLoop'), 'resolved');
    assert.strictEqual(read('cart.js'), FIXED);
    assert.match(prompts[0], /counts every unit/);
    assert.match(lines(await rows('runs', /Resolved/, /Attempt 1/)), /Reply \| not checked for truncation/);
  });

  it('opens the parts of a failed attempt, and applies it afterwards', async () => {
    const { command, rows, read } = await openCart([WRONG, USELESS], {
      settings: { limits: { attempts: 2 } },
    });
    assert.strictEqual(await command('runLoop'), 'unresolved');
    assert.strictEqual(read('cart.js'), BUGGY);
    const [first, second] = (await rows('runs', /Unresolved/)).filter(({ label }) =>
      label.startsWith('Attempt'),
    );
    const showing = (pattern) =>
      until(() => assert.match(window.activeTextEditor?.document.getText() ?? '', pattern));
    const inTab = (pattern) =>
      until(() => assert.match(window.tabGroups.activeTabGroup.activeTab?.label ?? '', pattern));

    await command('attempt.openOutput', first.target);
    await showing(/8 !== 15/);
    await command('attempt.openPrompt', first.target);
    await showing(/The quantity is left out/);
    await command('attempt.openFailure', first.target);
    await showing(/counts every unit/);
    assert.strictEqual(window.activeTextEditor!.selection.start.line, 10);
    await command('attempt.openDiff', first.target);
    await inTab(/^Attempt 1/);
    await command('attempt.compare', second.target);
    await inTab(/^Attempt 1 ↔ Attempt 2/);
    await command('attempt.apply', first.target);
    assert.match(read('cart.js'), /item\.price \+ item\.quantity/);
  });

  it('counts down a rate limit, refuses a second run, and stops on request', async () => {
    const limited = {
      status: 429,
      headers: { 'retry-after': '200' },
      body: '{"error":{"message":"Slow down"}}',
    };
    const { command, rows, runs } = await openCart([limited, never]);
    const outcome = command('runLoop');
    await until(async () => assert.match(lines(await rows('runs', /Running/)), /Trying small again in \d/));
    assert.match((await command('runLoop')).error, /already going on/);
    await command('stopRun');
    assert.strictEqual(await outcome, 'cancelled');
    assert.strictEqual(runs.summaries.length, 1);
  });

  it('keeps what a person saves while an agent works, and sets aside a file that both changed', async () => {
    const { command, uri, read, rows, gatehouse } = await openProject({
      ...CART,
      'agent.js': AGENT,
      'notes.md': '',
      'shared.md': '',
      'gatehouse.yaml':
        'test: node --test\ncogs: [{ id: agent, command: node agent.js }]\nlimits: { attempts: 1 }\n',
    });
    const outcome = command('runLoop');
    await until(() => assert.strictEqual(read('cart.js'), 'broken('));
    for (const name of ['notes.md', 'shared.md']) await (await type(uri(name), 'mine')).save();
    await gatehouse.buffers.report();
    writeFileSync(uri('go-on').fsPath, '');
    assert.strictEqual(await outcome, 'unresolved');
    assert.deepStrictEqual([read('cart.js'), read('notes.md'), read('shared.md')], [BUGGY, 'mine', '']);

    const setAside = await rows('runs', /Unresolved/, /set aside/);
    await command('restoreFile', setAside.find(({ label }) => label === 'shared.md').target);
    assert.strictEqual(read('shared.md'), 'mine and its');
  });
});
