import assert from 'node:assert';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BUGGY, CART, FIXED, RIGHT, USELESS, gate, settingsFor } from '../support/cart';
import { until } from '../support/until';
import { scene } from './scene';

describe('the installed extension', () => {
  const set = scene((url) => ({
    ...CART,
    'gatehouse.yaml': settingsFor(url, ['small', 'large']),
    'specs/gates/unsure.yaml': gate('unsure').trimEnd(),
  }));

  it('draws a squiggle under `confidance`, and completes `confidence`', async () => {
    const { window, project } = set;
    const { page } = window;
    await window.openFile('unsure.yaml');
    await page.keyboard.press('Control+End');
    await page.keyboard.type(' and confidance > 0');
    const word = window.editorText('confidance').getByText('confidance', { exact: true });
    await until(async () => {
      const [squiggle, text] = [
        await page.locator('.squiggly-error').boundingBox(),
        await word.boundingBox(),
      ];
      assert.ok(
        Math.abs(squiggle!.x - text!.x) < 3 && Math.abs(squiggle!.width - text!.width) < 3,
        'it is not under the word',
      );
    });

    for (let left = 'ance > 0'.length; left > 0; left--) await page.keyboard.press('Backspace');
    await page.keyboard.press('Control+Space');
    await page.locator('.suggest-widget .monaco-list-row').filter({ hasText: 'confidence' }).first().click();
    await page.keyboard.type(' > 0');
    await page.locator('.squiggly-error').waitFor({ state: 'detached' });
    await page.keyboard.press('Control+S');
    await until(() => assert.match(project.read('specs/gates/unsure.yaml'), /and confidence +> 0$/));
  });

  it('tries a Gate from its code lens', async () => {
    const { window } = set;
    await window.page.locator('.codelens-decoration a').filter({ hasText: /Try/ }).click();
    await window.pick('not reported');
    await window.answer('confidence', '0.9');
    await window.choice(/proceed.*does not hold/i).waitFor();
    await window.page.keyboard.press('Escape');
  });

  it('brings the bytes back from the palette, and undoes that beside later work', async () => {
    const { window, project } = set;
    await window.command('Gatehouse: Snapshot Workspace');
    await window.answer('Snapshot Workspace', '[x](command:workbench.action.quit) $(zap)');
    await window.toast('Saved the checkpoint').waitFor();
    assert.strictEqual(
      await window.toast('Saved the checkpoint').locator('.notification-list-item-message a').count(),
      0,
    );
    project.write({ 'cart.js': 'edited', 'stray.txt': 'new' });
    rmSync(join(project.root, 'cart.test.js'));

    await window.command('Gatehouse: Restore Checkpoint');
    await window.choice('zap').waitFor();
    assert.strictEqual(await window.choice('zap').locator('.codicon-zap').count(), 0);
    await window.pick('zap');
    await window.tab('Restore').waitFor();
    await window.pick('Restore everything');
    await window.toast('Restored 3 files').waitFor();
    assert.deepStrictEqual(
      [project.read('cart.js'), project.read('cart.test.js')],
      [BUGGY, CART['cart.test.js']],
    );
    assert.ok(!existsSync(join(project.root, 'stray.txt')));

    project.write({ 'later.txt': 'later' });
    await window.toast('Restored 3 files').getByRole('button', { name: 'Undo' }).click();
    await window.toast('Undid restoring').waitFor();
    assert.deepStrictEqual([project.read('stray.txt'), project.read('later.txt')], ['new', 'later']);
    rmSync(join(project.root, 'later.txt'));
  });

  it('restores chosen files from the Checkpoints view', async () => {
    const { window, project } = set;
    await window.showPanel();
    await window.inlineAction(window.row(/zap/, 'Checkpoints'), 'Restore Checkpoint');
    await window.pick('Choose files');
    for (const name of ['cart.js', 'cart.test.js']) await window.pick(name);
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.toast('Restored 2 files').waitFor();
    assert.deepStrictEqual([project.read('cart.js'), project.read('stray.txt')], [BUGGY, 'new']);
  });

  it('shows one Cog stalled and the next resolved, and the report', async () => {
    const { window, project, replies } = set;
    replies.push(USELESS, USELESS, RIGHT);
    await window.command('Gatehouse: Run Loop');
    await window.row(/Attempt 2, Stalled · small/).waitFor();
    await window.row(/Escalated to large, same patch, same failure/).waitFor();
    await window.row(/Attempt 3, Resolved · large/).waitFor();
    await window.toast('Resolved').getByRole('button', { name: 'Show Report' }).click();
    assert.strictEqual(project.read('cart.js'), FIXED);
    await window.webview.getByText('Stalled').filter({ visible: true }).first().waitFor();
    await window.picture('report');
    await window.status.waitFor({ state: 'hidden' });
  });

  it("opens a built-in Gate's YAML from the Gates view", async () => {
    const { window } = set;
    await window.row(/^configuration-check, active/, 'Gates').click();
    await window.editorText('frames_missing').waitFor();
  });
});
