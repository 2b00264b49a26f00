// First, since VS Code treats the first welcome page of a profile differently.
import { CART } from '../support/cart';
import { scene } from './scene';

describe('a new profile', () => {
  const set = scene(() => CART);

  it("opens Gatehouse's own tour from the empty panel", async () => {
    const { window } = set;
    await window.command('View: Show Gatehouse');
    await window.page.getByText('Take the tour').click();
    await window.page.locator('.getting-started-step').filter({ hasText: 'Repair a failing test' }).waitFor();
  });
});
