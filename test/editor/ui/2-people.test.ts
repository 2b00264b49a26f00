import assert from 'node:assert';
import { BUGGY, CART, FIXED, RIGHT, patch, settingsFor } from '../support/cart';
import { GOAL, PLAN, TASK_REPLIES } from '../support/tax-goal';
import { until } from '../support/until';
import { inTerminal, scene } from './scene';

describe('a person in the loop', () => {
  const set = scene((url) => ({
    ...CART,
    'gatehouse.yaml': settingsFor(url, ['small'], { gates: ['release-approval'] }),
  }));

  it("follows a terminal's run live, and approves it after a reload", async () => {
    const { window, project, replies } = set;
    await window.showPanel();
    await window.view('Runs').getByText('No runs yet').waitFor();
    replies.push(async () => {
      await window.row(/^Asking small/).waitFor();
      await window.status.filter({ hasText: 'Asking small' }).waitFor();
      await window.row(/^Baseline tests/).click();
      return RIGHT;
    });
    assert.strictEqual(await inTerminal(project.root, ['run']), 3);
    await window.toast('needs you').waitFor();
    assert.strictEqual(
      await window.page.locator('.notification-toast').filter({ hasText: 'needs you' }).count(),
      1,
    );
    await window.row(/^Every change needs approval/).waitFor();
    // The updates since the click have moved neither the selection nor the folding.
    assert.strictEqual(await window.row(/^Baseline tests/).getAttribute('aria-selected'), 'true');
    assert.strictEqual(project.read('cart.js'), BUGGY);

    await window.page.reload();
    await window.activityIcon.locator('.badge-content').filter({ hasText: '1' }).waitFor();
    await window.status.filter({ hasText: 'needs you' }).click();
    await window.tab('Review').waitFor();
    await window.row(/^Approve/).click();
    await window.choice('high_risk').waitFor();
    await window.pick('Approve');
    await window.toast('Resolved').waitFor();
    assert.strictEqual(project.read('cart.js'), FIXED);
  });

  it('resumes a plan as the person edited it, though they had not saved it', async () => {
    const { window, project, replies, server } = set;
    project.write({ 'gatehouse.yaml': settingsFor(server.url) });
    replies.push(JSON.stringify(PLAN), ...TASK_REPLIES);
    await window.command('Gatehouse: Run Goal…');
    await window.answer('Run Goal', GOAL);
    await window.pick('Plan, then wait for me');
    await window.review('Read the plan');
    await window.editorText('Work out the tax').getByText('Work out the tax').click();
    await window.picture('plan');
    await window.page.keyboard.press('End');
    for (const key of ['ArrowLeft', 'ArrowLeft']) await window.page.keyboard.press(key);
    await window.page.keyboard.insertText(', to the penny');
    await window.command('Gatehouse: Resume Run');
    await window.row(/^Task test, Done/).waitFor();
    assert.ok(server.requests.some(({ prompt }) => prompt.includes('on an amount, to the penny')));
    await window.row(/^Resolved, Add 20%/).waitFor();
    await window.row(/^Approved/).waitFor();
    await window.row(/^Attempt 3, Resolved · small · 3 passing/).waitFor();
    await window.picture('goal-resolved');
  });

  it('sends a stored key to its own address only, and tells of an escalation', async () => {
    const { window, project, replies, server } = set;
    project.write({ 'cart.js': BUGGY, 'tax.test.js': '' });
    await window.command('Gatehouse: Set API Key');
    await window.pick(new URL(server.url).origin);
    await window.page.getByText('and nowhere else').waitFor();
    await window.answer('Set API Key', 'stored-for-one-origin');
    await window.toast('Stored the key').waitFor();

    const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    replies.push(patch('token.js', '', `module.exports = '${token}';`));
    await window.command('Gatehouse: Run Loop');
    await window.toast(/stopped and escalated.*A secret was added/).waitFor();
    await window.picture('stopped');
    assert.strictEqual(server.requests.at(-1)!.headers.authorization, 'Bearer stored-for-one-origin');

    // The same server under another name is another origin.
    project.write({ 'gatehouse.yaml': settingsFor(server.url.replace('127.0.0.1', 'localhost')) });
    const asked = server.requests.length;
    replies.push(() => new Promise(() => {}));
    await window.command('Gatehouse: Run Loop');
    await until(() => assert.strictEqual(server.requests.length, asked + 1));
    assert.strictEqual(server.requests.at(-1)!.headers.authorization, undefined);
    await window.toast('Asking small').getByRole('button', { name: 'Cancel' }).click();
    await window.row(/^Cancelled/).waitFor();
    await window.row(/^Cancelled/).click({ button: 'right' });
    await window.page.getByRole('menuitem', { name: 'Take the Best It Reached' }).waitFor();
    await window.picture('cancelled');
    await window.page.keyboard.press('Escape');
  });

  it("shows a terminal's run as interrupted once it is killed, and resumes it", async () => {
    const { window, project, replies } = set;
    const killing = new AbortController();
    replies.push(() => new Promise(() => killing.abort()), RIGHT);
    await inTerminal(project.root, ['run'], killing.signal);
    await window.row(/^Its process ended/).waitFor();
    assert.match((await window.row(/^Attempt 1/).getAttribute('aria-label'))!, /Unfinished/);
    assert.strictEqual(await window.row(/^Attempt 1|^Cancelled/).getAttribute('aria-level'), '2');
    await window.picture('interrupted');
    await window.inlineAction(window.row(/^Interrupted/), 'Resume Run');
    await window.toast('Changed cart.js').waitFor();
    assert.strictEqual(project.read('cart.js'), FIXED);
  });
});
