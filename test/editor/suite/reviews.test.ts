import assert from 'node:assert';
import { BUGGY, CART, FIXED, RIGHT, WEAKENING } from '../support/cart';
import { cleanUp, lines, openCart } from './editor';

describe('reviews', () => {
  afterEach(cleanUp);

  it('shows why a weakened test needs a person, and sends a note back to the Cog', async () => {
    const { command, rows, read, server, gatehouse } = await openCart([WEAKENING, RIGHT]);
    assert.strictEqual(await command('runLoop'), 'waiting');
    assert.strictEqual(read('cart.test.js'), CART['cart.test.js']);
    assert.strictEqual(gatehouse.panel.runs.view.badge.value, 1);
    const request = lines(await rows('runs', /Waiting/, /Your decision/));
    for (const part of [
      /Gate test-change-review/,
      /tests_changed = true/,
      /Findings/,
      /Held change \| 1 file/,
    ])
      assert.match(request, part);

    assert.strictEqual(await command('revise', { text: 'Leave the test alone.' }), 'resolved');
    assert.match(server.requests[1].prompt, /Leave the test alone/);
    assert.strictEqual(read('cart.js'), FIXED);
    assert.strictEqual(gatehouse.panel.runs.view.badge, undefined);
  });

  it("puts the held change in the tree to edit, and judges the person's edit", async () => {
    const { command, rows, read, write } = await openCart([WEAKENING]);
    await command('runLoop');
    assert.strictEqual(await command('editChange'), 'waiting');
    assert.match(read('cart.test.js'), /total\(items\), 5/);
    assert.match(lines(await rows('runs', /Waiting/, /Your decision/)), /Judge my edit/);
    write({ 'cart.test.js': CART['cart.test.js'], 'cart.js': FIXED });
    assert.strictEqual(await command('resumeRun'), 'resolved');
  });

  it('takes no answer from the row of an earlier wait', async () => {
    const { command, rows, read } = await openCart([WEAKENING, WEAKENING.replace(', 5)', ', 2 + 3)')]);
    const approval = async () =>
      (await rows('runs', /Waiting/, /Your decision/)).find(({ label }) => label === 'Approve').target;
    await command('runLoop');
    const stale = await approval();
    assert.strictEqual(await command('revise', { text: 'Try again.' }), 'waiting');
    assert.match((await command('approve', stale)).error, /asks something new/);
    assert.match((await command('dropRun', stale)).error, /answered elsewhere/);
    assert.strictEqual(read('cart.test.js'), CART['cart.test.js']);
    assert.strictEqual(await command('approve', await approval()), 'resolved');
    assert.match(read('cart.test.js'), /2 \+ 3/);
  });

  it('leaves the tree as it was when the change is declined', async () => {
    const { command, read, git } = await openCart([WEAKENING]);
    await command('runLoop');
    assert.strictEqual(await command('decline'), 'stopped');
    assert.deepStrictEqual([read('cart.js'), git('status', '--porcelain')], [BUGGY, '']);
  });
});
