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

  it('shows a token that a doc gains, on its line', async () => {
    const { window, project } = set;
    project.write({ 'README.md': `# Cart\n\nSet API_TOKEN="${'q7Xk2mZp9Rw4'}${'Lc8Vb3Nd6Hs1Ty5Ge0Ju'}".\n` });
    await window.command('Gatehouse: Gate My Changes');
    await window.review();
    await window.thread('may hold a real secret').waitFor();
    await window.picture('possible-secret');
  });
});
