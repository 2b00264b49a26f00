import { CART, RIGHT, settingsFor } from '../support/cart';
import { scene } from './scene';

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
});
