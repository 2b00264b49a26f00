import assert from 'node:assert';
import { extensions, lm, window } from 'vscode';
import { BUGGY, CART, FIXED, RIGHT, USELESS, WRONG } from '../support/cart';
import { until } from '../support/until';
import { cleanUp, lines, openCart, openProject, type } from './editor';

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
    assert.strictEqual(window.activeTextEditor!.selection.start.line, 5);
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

  it('keeps what a person saves while an agent works, and restores what the agent did', async () => {
    const agent = `const fs = require('node:fs');
fs.writeFileSync('cart.js', 'broken(');
setInterval(() => fs.readFileSync('notes.md', 'utf8') === 'mine' && setTimeout(process.exit, 1000), 100);`;
    const settings = {
      test: 'node --test',
      cogs: [{ id: 'agent', command: 'node agent.js' }],
      limits: { attempts: 1 },
    };
    const { command, uri, read } = await openProject({
      ...CART,
      'agent.js': agent,
      'notes.md': '',
      'gatehouse.yaml': JSON.stringify(settings),
    });
    const outcome = command('runLoop');
    await until(() => assert.strictEqual(read('cart.js'), 'broken('));
    await (await type(uri('notes.md'), 'mine')).save();
    assert.strictEqual(await outcome, 'unresolved');
    assert.deepStrictEqual([read('cart.js'), read('notes.md')], [BUGGY, 'mine']);
  });
});
