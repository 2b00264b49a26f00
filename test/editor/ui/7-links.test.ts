import assert from 'node:assert';
import { BUGGY, CART, RIGHT, settingsFor } from '../support/cart';
import { inTerminal, scene } from './scene';

describe('what leads somewhere', () => {
  const set = scene((url) => ({ ...CART, 'gatehouse.yaml': settingsFor(url) }));

  it('starts a run from the walkthrough, and shows it from the status bar', async () => {
    const { window, replies } = set;
    await window.command('Welcome: Open Walkthrough...');
    await window.input.fill('Gatehouse');
    await window.pick('Get Started with Gatehouse');
    const step = window.page.locator('.getting-started-step').filter({ hasText: 'Repair a failing test' });
    await step.getByText('Repair a failing test').click();
    replies.push(async () => {
      await window.command('View: Show Explorer');
      await window.view('Runs').waitFor({ state: 'hidden' });
      await window.status.click();
      await window.row(/^Asking small/).waitFor();
      return RIGHT;
    });
    await step.getByText('Run Loop').click();
    await window.toast('Resolved').waitFor();
  });

  it('opens a failing line and a reply from their rows', async () => {
    const { window } = set;
    await window
      .row(/^Baseline tests/)
      .locator('.monaco-tl-twistie')
      .click();
    await window.row(/^counts every unit/).click();
    await window.tab('cart.test.js').waitFor();
    await window
      .row(/^Attempt 1/)
      .locator('.monaco-tl-twistie')
      .click();
    await window.row(/^Reply/).click();
    await window.editorText(/Each\sunit\shas\sto\sbe\scounted/).waitFor();
  });

  it('ends an interrupted run from its row', async () => {
    const { window, project, replies } = set;
    project.write({ 'cart.js': BUGGY });
    const killing = new AbortController();
    replies.push(() => new Promise(() => killing.abort()));
    await inTerminal(project.root, ['run'], killing.signal);
    await window.inlineAction(window.row(/^Interrupted/), 'End This Run');
    await window.row(/^Stopped/).waitFor();
    assert.strictEqual(project.git('status', '--porcelain'), '');
  });
});
