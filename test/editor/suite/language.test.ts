import assert from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, languages } from 'vscode';
import { gate } from '../support/cart';
import { until } from '../support/until';
import { cleanUp, lines, openProject, type } from './editor';

describe('specs', () => {
  afterEach(cleanUp);

  it('underlines a misspelt signal as it is typed, and completes the right one', async () => {
    const { uri } = await openProject({ 'specs/gates/unsure.yaml': gate('unsure') });
    const document = await type(uri('specs/gates/unsure.yaml'), gate('unsure', { when: 'confidance < 0.8' }));
    const { range } = await until(() => {
      const found = languages.getDiagnostics(document.uri);
      assert.deepStrictEqual(
        found.map((diagnostic) => document.getText(diagnostic.range)),
        ['confidance'],
      );
      return found[0];
    });
    const { items } = await commands.executeCommand<any>(
      'vscode.executeCompletionItemProvider',
      document.uri,
      range.start.translate(0, 6),
    );
    assert.ok(items.some(({ label }) => (label.label ?? label) === 'confidence'));
  });

  it('reports an unopened file, until it is deleted', async () => {
    const { uri } = await openProject({
      'specs/gates/fine.yaml': gate('fine'),
      'specs/gates/lost.yaml': gate('lost', { guard: 'no-such-guard' }),
    });
    const lost = uri('specs/gates/lost.yaml');
    await until(() => assert.match(languages.getDiagnostics(lost)[0]?.message ?? '', /no-such-guard/));
    await until(async () => {
      // A folder that was just added may not be watched yet, so the file may have to go more than once.
      writeFileSync(lost.fsPath, gate('lost', { guard: 'no-such-guard' }));
      await sleep(500);
      rmSync(lost.fsPath);
      await sleep(2_000);
      assert.deepStrictEqual(languages.getDiagnostics(lost), []);
    });
  });

  it('makes a new Gate and a new Guard that are valid, and overwrites neither', async () => {
    const { command, rows, read, write } = await openProject({ 'gatehouse.yaml': 'test: exit 0\n' });
    await command('newGate', { text: 'big-change' });
    await command('newGuard', { text: 'lint' });
    assert.match(read('specs/guards/lint.yaml'), /^id: "?lint/m);
    // With an error in any file, the view would list that instead.
    assert.match(lines(await rows('gates', /Post-run/)), /big-change \| off/);

    write({ 'specs/gates/big-change.yaml': gate('big-change') });
    await command('newGate', { text: 'big-change' });
    assert.strictEqual(read('specs/gates/big-change.yaml'), gate('big-change'));
  });

  it('says which Gates are active, and which Guards cannot run', async () => {
    const { rows } = await openProject({ 'gatehouse.yaml': 'gates: [consensus-disagreement-review]\n' });
    assert.match(lines(await rows('gates', /Preflight/)), /configuration-check \| active/);
    assert.match(lines(await rows('gates', /Post-run/)), /release-approval \| off/);
    assert.match(lines(await rows('gates', /Post-run/, /consensus/)), /consensus-guard \| will be skipped/);
  });
});
