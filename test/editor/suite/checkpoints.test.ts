import assert from 'node:assert';
import { window, workspace, type TabInputTextDiff } from 'vscode';
import { BUGGY, CART } from '../support/cart';
import { until } from '../support/until';
import { cleanUp, lines, openProject, type } from './editor';

describe('checkpoints', () => {
  afterEach(cleanUp);

  it('lists what changed since, compares a file, and restores that file alone', async () => {
    const { command, rows, read, write } = await openProject(CART);
    await command('snapshot', { text: 'Before lunch' });
    write({ 'cart.js': 'changed', 'src/new #1.js': 'new' });
    const files = await rows('checkpoints', /Before lunch/);
    assert.strictEqual(lines(files), 'cart.js | modified since\nnew #1.js | added since · src');

    await command('openFileDiff', files[0].target);
    const { original } = await until(() => {
      const input = window.tabGroups.activeTabGroup.activeTab?.input as TabInputTextDiff;
      assert.ok(input?.original);
      return input;
    });
    assert.strictEqual((await workspace.openTextDocument(original)).getText(), BUGGY);

    await command('restoreFile', files[0].target);
    assert.deepStrictEqual([read('cart.js'), read('src/new #1.js')], [BUGGY, 'new']);
  });

  it('leaves a file with unsaved changes alone', async () => {
    const { command, uri, read, write } = await openProject(CART);
    const checkpoint = await command('snapshot', { text: '' });
    write({ 'cart.js': 'saved' });
    const document = await type(uri('cart.js'), 'unsaved');
    await command('restoreFile', { checkpoint, path: 'cart.js' });
    assert.deepStrictEqual([read('cart.js'), document.getText()], ['saved', 'unsaved']);
  });

  it('keeps the checkpoints of two folders apart', async () => {
    const [one, other] = [await openProject(CART, 'one'), await openProject(CART, 'other')];
    const checkpoint = await one.command('snapshot', { text: 'First' });
    await one.command('renameCheckpoint', { checkpoint, text: 'Renamed' });
    assert.match(lines(await one.rows('checkpoints')), /^Renamed \| .* by you$/);
    assert.strictEqual(lines(await other.rows('checkpoints')), 'Snapshot Workspace | no checkpoints yet');
  });
});
