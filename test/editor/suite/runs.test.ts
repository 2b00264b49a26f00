import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, extensions, lm, window, workspace, type TabInputTextDiff } from 'vscode';
import { BUGGY, CART, FIXED, RIGHT, USELESS, WRONG } from '../support/cart';
import { until } from '../support/until';
import { cleanUp, lines, openCart, openProject, serveReplies, type } from './editor';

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

  it('fixes the test at the cursor', async () => {
    const { rows, read, root } = await openCart([RIGHT]);
    const document = await workspace.openTextDocument(`${root}/cart.test.js`);
    await window.showTextDocument(document, { selection: document.lineAt(10).range });
    assert.strictEqual(await commands.executeCommand('gatehouse.fixTest', document.uri), 'resolved');
    assert.strictEqual(read('cart.js'), FIXED);
    assert.match(lines(await rows('runs', /Resolved/)), /Baseline tests \| 1 failing.*selected tests only/);
  });

  it("sends a Cog's requests through the editor's proxy", async () => {
    // The server is its own proxy, under a name that VS Code does not exempt.
    const { url, requests } = await serveReplies([RIGHT]);
    const base_url = url.replace('127.0.0.1', 'models.localhost');
    const settings = { test: 'node --test', cogs: [{ id: 'a', api: 'openai-chat', base_url, model: 'm' }] };
    const { command } = await openProject({ ...CART, 'gatehouse.yaml': JSON.stringify(settings) });
    const setProxy = (proxy) => workspace.getConfiguration('http').update('proxy', proxy, true);
    await setProxy(new URL(url).origin);
    try {
      assert.strictEqual(await command('runLoop'), 'resolved');
    } finally {
      await setProxy(undefined);
    }
    assert.strictEqual(requests[0].path, `${base_url}/chat/completions`);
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

  it('counts down a rate limit beside a second run, and stops each on its own', async () => {
    const limited = {
      status: 429,
      headers: { 'retry-after': '200' },
      body: '{"error":{"message":"Slow down"}}',
    };
    const { command, rows, runs, server } = await openCart([limited, never]);
    const first = command('runLoop');
    await until(async () => assert.match(lines(await rows('runs', /Running/)), /Trying small again in \d/));
    const second = command('runGoal', { text: 'Add tax' });
    await until(() => assert.strictEqual(server.requests.length, 2));
    const [later, earlier] = runs.summaries;
    await sleep(1_000);
    for (const _ of [1, 2]) await command('stopRun', { run: earlier.run });
    assert.strictEqual(await first, 'cancelled');
    await command('stopRun', { run: earlier.run });
    assert.deepStrictEqual(
      runs.summaries.map(({ status }) => status),
      ['running', 'cancelled'],
    );
    assert.ok((await runs.view(earlier.run)).attempts[0].ms >= 1_000);
    await command('stopRun', { run: later.run });
    assert.strictEqual(await second, 'cancelled');
  });

  it('races three Cogs, stops one alone, and commits the winner on a branch', async () => {
    let finish;
    const answer = new Promise((resolve) => (finish = () => resolve(RIGHT)));
    const { command, rows, runs, server, git } = await openCart(
      ({ body }) => (body.model === 'c' ? answer : never()),
      {
        cogs: ['a', 'b', 'c'],
      },
    );
    const outcome = command('runRace', { text: '', branch: 'fix-cart' });
    await until(() => assert.strictEqual(server.requests.length, 3));
    await command('stopRun', { run: runs.summaries.find(({ racer }) => racer === 'a').run });
    await until(async () => assert.match(lines(await rows('runs')), /^Cancelled \| a /m));
    assert.strictEqual(runs.inStatus('running').length, 2);
    finish();
    assert.strictEqual(await outcome, 'resolved');
    assert.match(lines(await rows('runs', /Resolved/, /^On branch fix-cart/)), /^cart.js/);
    assert.deepStrictEqual([git('show', 'fix-cart:cart.js'), git('status', '--porcelain')], [FIXED, '']);
  });

  it('keeps what a person saves while a Cog works', async () => {
    const { command, uri, read, server } = await openCart(
      async () => {
        await (await type(uri('notes.md'), 'mine')).save();
        return WRONG;
      },
      { files: { 'notes.md': '' }, settings: { limits: { attempts: 1 } } },
    );
    assert.strictEqual(await command('runLoop'), 'unresolved');
    assert.deepStrictEqual([read('cart.js'), read('notes.md'), server.requests.length], [BUGGY, 'mine', 1]);
  });

  it("compares, applies and undoes the attempts of a package, beyond the package's folder", async () => {
    const inApp = Object.entries({
      ...CART,
      'agent.js': "require('fs').writeFileSync('../lib/rate.js', 'exports.rate = ' + process.pid)",
      'gatehouse.yaml':
        'test: node --test\ncogs: [{ id: agent, command: node agent.js }]\nlimits: { attempts: 2 }\n',
    }).map(([path, text]) => [`app/${path}`, text]);
    const { command, rows, read } = await openProject(
      { ...Object.fromEntries(inApp), 'lib/rate.js': 'one' },
      'repo',
      'app',
    );
    assert.strictEqual(await command('runLoop'), 'unresolved');
    const [file] = await rows('runs', /Unresolved/, /Attempt 1/, /Patch applied/);
    assert.strictEqual(file.target.path, '../lib/rate.js');
    await command('openFileDiff', file.target);
    const { original, modified } = window.tabGroups.activeTabGroup.activeTab!.input as TabInputTextDiff;
    assert.strictEqual((await workspace.openTextDocument(original)).getText(), 'one');
    assert.match((await workspace.openTextDocument(modified)).getText(), /^exports.rate/);
    await command('attempt.compare', { ...file.target, attempt: 2 });
    await until(() => assert.match(window.tabGroups.activeTabGroup.activeTab!.label, /↔ Attempt 2 \(1 file/));
    await command('attempt.apply', file.target);
    assert.match(read('lib/rate.js'), /^exports.rate/);
    await command('undo');
    assert.strictEqual(read('lib/rate.js'), 'one');
  });
});
