import assert from 'node:assert';
import { DocumentSymbol, Range, SymbolKind, languages } from 'vscode';
import { FIXED, RIGHT, patch } from '../support/cart';
import { GOAL, INVENTED_PLAN, PLAN, TASK_REPLIES } from '../support/tax-goal';
import { cleanUp, lines, openCart } from './editor';

describe('goals', () => {
  afterEach(cleanUp);

  it('runs three tasks, after a plan was refused for an invented symbol', async () => {
    const replies = [INVENTED_PLAN, JSON.stringify(PLAN), ...TASK_REPLIES];
    const { command, rows, read } = await openCart(replies, { files: { 'cart.js': FIXED } });
    assert.strictEqual(await command('runGoal', { text: GOAL }), 'resolved');
    assert.match(lines(await rows('runs', /Resolved/, /Plan refused/)), /totalPrice/);
    assert.match(
      lines(await rows('runs', /Resolved/)),
      /Task tax \| Done.*\nTask gross \| Done.*\nTask test \| Done/,
    );
    assert.match(lines(await rows('runs', /Resolved/, /Task gross/)), /^Attempt 2/);
    assert.match(read('cart.js'), /function gross/);
  });

  it("asks the editor's symbol providers about a language that has no index", async () => {
    const symbol = (name) =>
      new DocumentSymbol(name, '', SymbolKind.Class, new Range(0, 0, 0, 1), new Range(0, 0, 0, 1));
    const asked: string[] = [];
    const provider = languages.registerDocumentSymbolProvider('ruby', {
      provideDocumentSymbols(document) {
        asked.push(document.uri.fsPath);
        const methods = [...document.getText().matchAll(/def (\S+)/g)].map(([, name]) => symbol(name));
        return [Object.assign(symbol('Till'), { children: methods })];
      },
    });
    const planNaming = (name) =>
      JSON.stringify({
        tasks: [
          {
            id: 'fix',
            description: 'Count units',
            symbols: [{ file: 'till.rb', name }],
            creates: { symbols: [{ file: 'till.rb', name: 'Till.void' }] },
          },
        ],
      });
    const reply = RIGHT + patch('till.rb', 'class Till', 'class Till\n  def void() end');
    const { command, rows, uri } = await openCart(
      [planNaming('Till.refund'), planNaming('Till.ring_up'), reply],
      {
        files: { 'till.rb': 'class Till\n  def ring_up(item) end\nend\n' },
      },
    );
    const outcome = await command('runGoal', { text: 'Count units' });
    provider.dispose();
    assert.strictEqual(outcome, 'resolved');
    assert.strictEqual(asked[0], uri('till.rb').fsPath);
    assert.match(lines(await rows('runs', /Resolved/, /Plan refused/)), /Till\.refund/);
    assert.match(lines(await rows('runs', /Resolved/)), /^Plan \| 1 task$/m);
  });
});
