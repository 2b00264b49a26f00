import assert from 'node:assert';
import { join } from 'node:path';
import { BUGGY, CART, FIXED, RIGHT, settingsFor } from '../support/cart';
import { until } from '../support/until';
import { scene } from './scene';

describe('the less used commands', () => {
  const set = scene((url) => ({
    ...CART,
    'gatehouse.yaml': settingsFor(url),
    'plan.json': JSON.stringify({ tasks: [{ id: 'units', description: 'Count every unit' }] }),
  }));

  it('runs a plan file, without a key that was removed', async () => {
    const { window, project, replies, server } = set;
    const { origin } = new URL(server.url);
    await window.command('Gatehouse: Set API Key');
    await window.pick(origin);
    await window.page.getByText('and nowhere else').waitFor();
    await window.answer('Set API Key', 'soon-removed');
    await window.toast('Stored the key').waitFor();
    for (const said of ['Removed the key', 'No key is stored']) {
      await window.command('Gatehouse: Remove API Key');
      await window.pick(origin);
      await window.toast(said).waitFor();
    }

    replies.push(RIGHT);
    await window.command('Gatehouse: Run Plan File…');
    await window.choice('plan.json').waitFor();
    await window.answer('Run Plan File', join(project.root, 'plan.json'));
    await window.row(/^Task units, Done/).waitFor();
    await window.toast('Resolved').waitFor();
    assert.strictEqual(project.read('cart.js'), FIXED);
    assert.strictEqual(server.requests.at(-1)!.headers.authorization, undefined);
  });

  it('restores to before an attempt, and undoes that restore', async () => {
    const { window, project } = set;
    await window.menuAction(window.row(/^Attempt 1/), 'Restore to Before This Attempt');
    await window.pick('Restore everything');
    await window.toast('Restored 1 file').waitFor();
    assert.strictEqual(project.read('cart.js'), BUGGY);
    await window.command('Gatehouse: Undo Last Restore');
    await until(() => assert.strictEqual(project.read('cart.js'), FIXED));
  });

  it('compares with a checkpoint, renames it and deletes it', async () => {
    const { window, project } = set;
    await window.command('Gatehouse: Snapshot Workspace');
    await window.answer('Snapshot Workspace', 'Noon');
    await window.toast('Saved the checkpoint').waitFor();
    await window.inlineAction(window.row(/^Noon/, 'Checkpoints'), 'Compare with Checkpoint');
    await window.toast('No file has changed').waitFor();
    project.write({ 'cart.js': `// afternoon\n${FIXED}` });
    await window.command('Gatehouse: Compare with Checkpoint');
    await window.pick('Noon');
    await window.tab('Since “Noon”').waitFor();
    await window.editorText('afternoon').waitFor();

    await window.menuAction(window.row(/^Noon/, 'Checkpoints'), 'Rename Checkpoint');
    await window.answer('Rename Checkpoint', 'Lunch');
    await window.menuAction(window.row(/^Lunch/, 'Checkpoints'), 'Delete Checkpoint');
    await window.dialogButton('Delete');
    await window.row(/^Lunch/, 'Checkpoints').waitFor({ state: 'detached' });
    assert.match(project.read('cart.js'), /afternoon/);
  });

  it('tries a Gate from the palette and from its row', async () => {
    const { window } = set;
    const decided = async () => {
      await window.choice('Decision:').waitFor();
      await window.page.keyboard.press('Escape');
      await window.input.waitFor({ state: 'hidden' });
    };
    await window.command('Gatehouse: Try Gate…');
    await window.pick('test-change-review');
    await decided();
    await window.inlineAction(window.row(/^configuration-check/, 'Gates'), 'Try Gate');
    await decided();
  });

  it('refreshes, and opens the settings, the report and the log', async () => {
    const { window, project, server } = set;
    project.write({ 'gatehouse.yaml': settingsFor(server.url, ['small'], { gates: ['release-approval'] }) });
    await window.view('Runs').locator('.pane-header h3').click();
    await window.view('Checkpoints').hover();
    await window.view('Checkpoints').getByRole('button', { name: 'Refresh' }).click();
    await window.row(/^release-approval, active/, 'Gates').waitFor();
    await window.command('Gatehouse: Open gatehouse.yaml');
    await window.editorText('base_url').waitFor();
    await window.command('Gatehouse: Show Run Report');
    await window.webview.getByText('Count every unit').filter({ visible: true }).first().waitFor();
    await window.command('Gatehouse: Show Log');
    await window.page.locator('.part.panel .view-line').filter({ hasText: 'resolved' }).first().waitFor();
  });
});
