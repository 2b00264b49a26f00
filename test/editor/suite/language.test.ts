import assert from 'node:assert';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, languages, window, workspace } from 'vscode';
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
    assert.doesNotMatch(lines(await rows('gates')), /\.yaml:/);
    assert.match(lines(await rows('gates', /Post-run/)), /big-change \| off/);

    write({ 'specs/gates/big-change.yaml': gate('big-change') });
    await command('newGate', { text: 'big-change' });
    assert.strictEqual(read('specs/gates/big-change.yaml'), gate('big-change'));
  });

  it('copies a built-in spec that is asked for by its id, and marks the override', async () => {
    const { command, rows, read, uri } = await openProject({ 'gatehouse.yaml': 'test: exit 0\n' });
    await command('newGate', { text: 'sensitive-data-stop' });
    assert.match(
      read('specs/gates/sensitive-data-stop.yaml'),
      /^# A copy of the built-in Gate[^]*stop_and_escalate/,
    );
    assert.match(lines(await rows('gates', /In flight/)), /sensitive-data-stop \| overrides the built-in/);
    await command('newGate', { text: 'big.yaml' });
    assert.ok(!existsSync(uri('specs/gates/big.yaml.yaml').fsPath));
  });

  it('keeps the other Gates in view beside an error, and names gatehouse.yml as the cause', async () => {
    const { rows } = await openProject({
      'gatehouse.yml': '',
      'specs/gates/lost.yaml': gate('lost', { guard: 'none' }),
    });
    assert.match(lines(await rows('gates')), /gatehouse\.yml:1[^]*lost\.yaml[^]*Preflight/);
  });

  it('drops the problems of a Gate that is deleted while it is open', async () => {
    const { uri } = await openProject({ 'specs/gates/lost.yaml': gate('lost', { guard: 'none' }) });
    const lost = uri('specs/gates/lost.yaml');
    await window.showTextDocument(lost);
    await until(() => assert.strictEqual(languages.getDiagnostics(lost).length, 1));
    await workspace.fs.delete(lost);
    await until(() => assert.deepStrictEqual(languages.getDiagnostics(lost), []));
  });

  it('says which Gates are active, and which Guards cannot run', async () => {
    const { rows } = await openProject({ 'gatehouse.yaml': 'gates: [consensus-disagreement-review]\n' });
    assert.match(lines(await rows('gates', /Preflight/)), /configuration-check \| active/);
    assert.match(lines(await rows('gates', /Post-run/)), /release-approval \| off/);
    assert.match(lines(await rows('gates', /Post-run/, /consensus/)), /consensus-guard \| will be skipped/);
  });
});
