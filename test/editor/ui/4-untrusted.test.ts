import assert from 'node:assert';
import { CART, gate } from '../support/cart';
import { scene } from './scene';

describe('an untrusted workspace', () => {
  const set = scene(
    () => ({
      ...CART,
      'gatehouse.yaml': 'test: node --test\n',
      'specs/gates/unsure.yaml': gate('unsure', { when: 'confidance < 0.8' }),
    }),
    { trust: true },
  );

  it('has its specs checked, and nothing else started or offered', async () => {
    const { window, stage } = set;
    await window.openFile('unsure.yaml');
    await window.page.locator('.squiggly-error').waitFor({ state: 'attached' });
    await window.showPanel();
    await window.view('Runs').getByRole('button', { name: 'Manage Workspace Trust' }).waitFor();
    await window.picture('untrusted');
    await window.page.keyboard.press('F1');
    await window.input.fill('>Gatehouse: ');
    await window.choice('Show Log').waitFor();
    assert.strictEqual(await window.choice(/Run Loop|Snapshot|Restore/).count(), 0);
    await window.page.keyboard.press('Escape');

    const ours = stage
      .processes()
      .flatMap(({ command }) => /gatehouse\.gatehouse-[^/]*\/dist\/(\S+)/.exec(command)?.[1] ?? []);
    assert.deepStrictEqual(ours, ['server.js']);
    assert.ok(!stage.processes().some(({ command }) => /^(\S*\/)?git /.test(command)));
  });

  it('gets its panel once it is trusted, without a reload', async () => {
    const { window } = set;
    await window.view('Runs').getByRole('button', { name: 'Manage Workspace Trust' }).click();
    await window.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await window.view('Runs').getByText('No runs yet').waitFor();
    await window.row(/confidance/, 'Gates').waitFor();
  });
});
