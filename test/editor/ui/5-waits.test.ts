import assert from 'node:assert';
import { listRuns } from '../../../core/track/runs';
import { BUGGY, CART, FIXED, RIGHT, WEAKENING, settingsFor } from '../support/cart';
import { inTerminal, scene } from './scene';

describe('a waiting run', () => {
  const set = scene((url) => ({ ...CART, 'gatehouse.yaml': settingsFor(url) }));
  const warnings = () => set.window.page.locator('.notification-toast .codicon-warning').count();

  it('is not approved unseen after a revision that was asked for elsewhere', async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING, WEAKENING.replace(', 5)', ', 2 + 3)'));
    await window.command('Gatehouse: Run Loop');
    await window.toast('A test was weakened').waitFor();
    await window.picture('needs-you');
    await window.review();
    await window.thread('A test was weakened').waitFor();
    await window.picture('review');
    const [{ run }] = listRuns(project.root);
    assert.strictEqual(await inTerminal(project.root, ['review', run, 'revise', 'Try again.']), 3);
    await window.row(/^Waiting.*2 attempts/).waitFor();
    await window.tab('Review').waitFor({ state: 'detached' });
    await window.command('Gatehouse: Approve');
    await window.toast('asks something new').waitFor();
    await window.editorText(/2\s\+\s3/).waitFor();
    assert.strictEqual(project.read('cart.test.js'), CART['cart.test.js']);
  });

  it('sends a comment on a line, kept over a reload, as the note of a revision', async () => {
    const { window, project, replies, server } = set;
    const { page } = window;
    await window.thread('A test was weakened').getByRole('button', { name: 'Comment on this line' }).click();
    await page.locator('.review-widget .monaco-editor.focused').waitFor();
    await page.keyboard.type('Three units cost 15.');
    await page.keyboard.press('Control+Enter');
    await window.thread('Goes with your answer').waitFor();
    await window.picture('comment');
    await page.reload();
    await window.status.click();
    await window.thread('Three units cost 15.').waitFor();

    replies.push(RIGHT);
    await window.thread('A test was weakened').getByRole('link', { name: 'Ask for a revision' }).click();
    await window.answer('Ask for a Revision', '');
    await window.toast('Resolved').waitFor();
    assert.match(server.requests.at(-1)!.prompt, /cart.test.js:11 \(`assert.equal.*`\): Three units cost 15/);
    await window.tab('Review').waitFor({ state: 'detached' });
    await window.picture('revised');
    await window.menuAction(window.row(/^Resolved/), 'Undo This Run');
    await window.toast('Undid run').waitFor();
    assert.strictEqual(project.read('cart.js'), BUGGY);
  });

  it('opens its Gate, and outlasts Stop Run until the person confirms', async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING, () => new Promise(() => {}));
    await window.command('Gatehouse: Run Loop');
    await window.row(/^Details/).click();
    await window.row(/^Gate test-change-review/).click();
    await window.tab('test-change-review').waitFor();
    await window.command('Gatehouse: Run Loop');
    await window.row(/^Asking small/).waitFor();
    await window.picture('running-and-waiting');
    await window.command('Gatehouse: Stop Run');
    await window.row(/^Cancelled/).waitFor();
    await window.command('Gatehouse: Stop Run');
    await window.page.locator('.monaco-dialog-box').waitFor();
    await window.picture('stop-question');
    assert.strictEqual(listRuns(project.root)[1].status, 'waiting');
    await window.dialogButton('End It');
    await window.row(/^Stopped/).waitFor();
    await window.status.waitFor({ state: 'hidden' });
    assert.strictEqual(project.git('status', '--porcelain'), '');
  });

  it('takes a double click on Approve as one answer, and stops asking', async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING);
    await window.command('Gatehouse: Run Loop');
    await window.toast('needs you').waitFor();
    await window.row(/^Approve$/).dblclick();
    await window.toast('Resolved').waitFor();
    await window.toast('needs you').waitFor({ state: 'detached', timeout: 5_000 });
    assert.strictEqual(await warnings(), 0);
    project.write(CART);
  });

  it("opens the file to edit from the review's title bar, and judges the unsaved edit", async () => {
    const { window, project, replies } = set;
    replies.push(WEAKENING);
    await window.command('Gatehouse: Run Loop');
    await window.review();
    await window.page
      .locator('.editor-actions')
      .getByRole('button', { name: 'Edit the Change Myself' })
      .click();
    await window.tab('cart.test.js').waitFor();
    await window.thread('Judge my edit').waitFor();
    await window.picture('editing');
    assert.doesNotMatch(await window.view('Runs').innerText(), /gatehouse resume/);
    await window.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await window.page.keyboard.press('End');
    for (const key of Array(3).fill('ArrowLeft')) await window.page.keyboard.press(key);
    await window.page.keyboard.type('1');
    project.write({ 'cart.js': FIXED });
    await window.row(/^Judge my edit/).click();
    await window.dialogButton('Save and Run');
    await window.toast('Resolved').waitFor();
    await window.row(/^Attempt 1, Taken over/).waitFor();
    await window.row(/^Attempt 2, Resolved · person/).waitFor();
    await window.picture('edited');
  });

  it("has the same review as the person's own change, when that is gated", async () => {
    const { window, project } = set;
    project.write({ 'cart.test.js': CART['cart.test.js'].replace('15', 'total(items)') });
    await window.command('Gatehouse: Gate My Changes');
    await window.review();
    await window.thread('A test was weakened').waitFor();
    await window.picture('gated');
    await window.thread('A test was weakened').getByRole('link', { name: 'Approve' }).click();
    await window.row(/^Passed/).waitFor();
    await window.picture('gated-passed');
  });
});
