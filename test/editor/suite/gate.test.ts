import assert from 'node:assert';
import { CART, FIXED } from '../support/cart';
import { cleanUp, lines, openProject } from './editor';

describe('Gate My Changes', () => {
  afterEach(cleanUp);

  it('shows what needs a person, and keeps the approval for that change', async () => {
    const files = { ...CART, 'gatehouse.yaml': 'review: [cart.js]\n' };
    const { command, rows, write, read } = await openProject(files);
    write({ 'cart.js': FIXED });
    assert.strictEqual(await command('gateChanges'), 'waiting');
    assert.match(lines(await rows('runs', /Waiting/, /review/i)), /cart\.js:\d+/);
    assert.strictEqual(await command('approve'), 'resolved');
    assert.strictEqual(await command('gateChanges'), 'resolved');

    write({ 'cart.js': 'throw new Error();\n' });
    assert.strictEqual(await command('gateChanges'), 'unresolved');
    assert.strictEqual(read('cart.js'), 'throw new Error();\n');
  });
});
