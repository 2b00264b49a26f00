import assert from 'node:assert';
import { window } from 'vscode';
import { BUGGY, CART, FIXED, RIGHT, WEAKENING, patch } from '../support/cart';
import { cleanUp, lines, openCart } from './editor';

describe('reviews', () => {
  afterEach(cleanUp);

  it('shows why a weakened test needs a person, and sends a note back to the Cog', async () => {
    const { command, rows, read, server, gatehouse } = await openCart([WEAKENING, RIGHT]);
    assert.strictEqual(await command('runLoop'), 'waiting');
    assert.strictEqual(read('cart.test.js'), CART['cart.test.js']);
    assert.strictEqual(gatehouse.panel.runs.view.badge.value, 1);
    const request = await rows('runs', /Waiting/, /^A test was weakened$/);
    assert.match(lines(request), /^Edits “counts every unit”. \| cart.test.js:\d+\n/);
    assert.doesNotMatch(lines(request), /-guard|-review/);
    assert.match(request[0].tooltip, /test-integrity-guard/);
    assert.match(lines(await rows('runs', /Waiting/, /weakened/, /Details/)), /tests_changed = true/);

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
    assert.match(lines(await rows('runs', /Waiting/, /yours to edit/)), /Judge my edit/);
    write({ 'cart.test.js': CART['cart.test.js'], 'cart.js': FIXED });
    assert.strictEqual(await command('resumeRun'), 'resolved');
  });

  it('takes no answer from the row of an earlier wait', async () => {
    const { command, rows, read } = await openCart([WEAKENING, WEAKENING.replace(', 5)', ', 2 + 3)')]);
    const approval = async () =>
      (await rows('runs', /Waiting/, /weakened/)).find(({ label }) => label === 'Approve').target;
    await command('runLoop');
    const stale = await approval();
    assert.strictEqual(await command('revise', { text: 'Try again.' }), 'waiting');
    assert.match((await command('approve', stale)).error, /asks something new/);
    assert.match((await command('dropRun', stale)).error, /answered elsewhere/);
    assert.strictEqual(read('cart.test.js'), CART['cart.test.js']);
    assert.strictEqual(await command('approve', await approval()), 'resolved');
    assert.match(read('cart.test.js'), /2 \+ 3/);
  });

  it('marks a deleted test where it was', async () => {
    const first = "test('an empty cart is free', () => {\n  assert.equal(total([]), 0);\n});";
    const head = "const assert = require('node:assert/strict');";
    const reply = [
      RIGHT,
      patch('cart.test.js', first, '// gone'),
      patch('cart.test.js', head, `// one\n// two\n${head}`),
    ];
    const { command, rows } = await openCart([reply.join('\n')]);
    await command('runLoop');
    const [finding] = await rows('runs', /Waiting/, /weakened/);
    await command('review', finding.target);
    const { document, selection } = window.activeTextEditor!;
    assert.strictEqual(document.lineAt(selection.start.line).text, '// gone');
  });

  it('says what is in the way of a hand-over, and which newer files were not tested', async () => {
    let edit;
    const { command, rows, write, read, git } = await openCart(() => (edit(), RIGHT));
    edit = () => write({ 'cart.js': `${BUGGY}// mine\n` });
    assert.strictEqual(await command('runLoop'), 'waiting');
    assert.doesNotMatch(lines(await rows('runs', /Waiting/, /not handed over/, /Details/)), /`gatehouse/);
    assert.strictEqual(await command('approve'), 'resolved');
    assert.strictEqual(read('cart.js'), `${FIXED}// mine\n`);

    write(CART);
    assert.strictEqual(await command('runLoop'), 'waiting');
    const aside = (await rows('runs', /Waiting/, /not handed over/)).find(({ label }) =>
      /on a branch/.test(label),
    );
    await command('takeToBranch', { ...aside.target, branch: 'aside' });
    assert.strictEqual(git('show', 'aside:cart.js'), FIXED);

    write(CART);
    edit = () => write({ 'notes.md': 'mine' });
    assert.strictEqual(await command('runLoop'), 'resolved');
    assert.match(lines(await rows('runs', /Resolved/, /^1 newer file not tested/)), /^notes.md/);
  });

  it('says that a pass proves too little, before and after it is approved', async () => {
    const { command, rows } = await openCart(
      [JSON.stringify({ tasks: [{ id: 'a', description: 'Note' }] }), patch('notes.js', '', '// notes')],
      {
        files: { 'cart.js': FIXED },
      },
    );
    assert.strictEqual(await command('runGoal', { text: 'Add notes' }), 'waiting');
    assert.match(lines(await rows('runs', /Waiting/)), /^The pass proves too little/);
    await command('approve');
    assert.match(lines(await rows('runs', /Resolved, unverified/)), /^The pass proves too little/m);
  });

  it('leaves the project as it was when the change is declined', async () => {
    const { command, read, git } = await openCart([WEAKENING]);
    await command('runLoop');
    assert.strictEqual(await command('decline'), 'stopped');
    assert.deepStrictEqual([read('cart.js'), git('status', '--porcelain')], [BUGGY, '']);
  });
});
