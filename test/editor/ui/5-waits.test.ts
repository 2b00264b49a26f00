import assert from 'node:assert';
import { listRuns } from '../../../core/track/runs';
import { BUGGY, CART, RIGHT, WEAKENING, settingsFor } from '../support/cart';
import { inTerminal, scene } from './scene';

describe('a waiting run', () => {
  const set = scene((url) => ({ ...CART, 'gatehouse.yaml': settingsFor(url) }));

  it('is not approved while the diff on show is of a change that was since revised', async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING, WEAKENING.replace(', 5)', ', 2 + 3)'));
    await window.command('Gatehouse: Run Loop');
    await window.toast('needs you').getByRole('button', { name: 'Review' }).click();
    await window.tab('Held change').waitFor();
    const [{ run }] = listRuns(project.root);
    assert.strictEqual(await inTerminal(project.root, ['review', run, 'revise', 'Try again.']), 3);
    await window.row(/^Waiting.*2 attempts/).waitFor();
    await window.command('Gatehouse: Approve');
    await window.toast('asks something new').waitFor();
    await window.editorText(/2\s\+\s3/).waitFor();
    assert.strictEqual(project.read('cart.test.js'), CART['cart.test.js']);
  });

  it("opens its Gate's YAML, and is stopped from its row", async () => {
    const { window, project } = set;
    await window.row(/^Open Gate test-change-review/).click();
    await window.tab('test-change-review').waitFor();
    await window.row(/^Stop the run/).click();
    await window.row(/^Stopped/).waitFor();
    await window.status.waitFor({ state: 'hidden' });
    assert.strictEqual(project.git('status', '--porcelain'), '');
  });

  it('is stopped from the palette', async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING);
    await window.command('Gatehouse: Run Loop');
    await window.toast('needs you').waitFor();
    await window.command('Gatehouse: Stop Run');
    await window.toast('Stopped').waitFor();
    await window.status.waitFor({ state: 'hidden' });
    assert.strictEqual(project.git('status', '--porcelain'), '');
  });

  it('takes a typed note, and can be undone once resolved', async () => {
    const { window, project, replies, server } = set;
    replies.push(WEAKENING, RIGHT);
    await window.command('Gatehouse: Run Loop');
    await window.row(/^Ask for a revision/).click();
    await window.answer('Ask for a Revision', 'Leave the test alone.');
    await window.toast('Resolved').waitFor();
    assert.match(server.requests.at(-1)!.prompt, /Leave the test alone/);
    await window.menuAction(window.row(/^Resolved/), 'Undo This Run');
    await window.toast('Undid run').waitFor();
    assert.strictEqual(project.read('cart.js'), BUGGY);
  });
});
