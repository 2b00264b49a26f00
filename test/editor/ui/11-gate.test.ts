import assert from 'node:assert';
import { CART, FIXED } from '../support/cart';
import { inTerminal, scene } from './scene';

describe('Gate My Changes', () => {
  const set = scene(() => ({
    ...CART,
    'gatehouse.yaml': 'review: [cart.js]\n',
    '.vscode/settings.json': '{ "git.enabled": true }',
  }));

  it('judges the uncommitted work from Source Control, and its approval holds in a terminal', async () => {
    const { window, project } = set;
    project.write({ 'cart.js': FIXED });
    await window.page.getByRole('tab', { name: /^Source Control/ }).click();
    const changes = window.page.locator('.pane', { has: window.page.locator('.scm-view') }).first();
    await window.inlineAction(changes, 'Gate My Changes');
    await window.review();
    await window.thread('covers cart.js').waitFor();
    await window.picture('gate-my-changes');
    await window.command('Gatehouse: Approve');
    await window.toast('Passed').waitFor();
    assert.strictEqual(await inTerminal(project.root, ['gate', '--no-tests']), 0);
  });
});
