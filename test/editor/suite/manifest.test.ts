import assert from 'node:assert';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commands, extensions } from 'vscode';

describe('the manifest', () => {
  it('names only commands that exist, and files that were packaged', async () => {
    const extension = extensions.getExtension('gatehouse.gatehouse')!;
    await extension.activate();
    const manifest = JSON.stringify([extension.packageJSON.icon, extension.packageJSON.contributes]);
    const named = (pattern) => [...manifest.matchAll(pattern)].map(([, name]) => name);
    const registered = await commands.getCommands();
    const [ids, files] = [
      named(/[cC]ommand(?:":"|:)(gatehouse\.[\w.]+)/g),
      named(/((?:media|syntaxes)\/[\w./-]+)/g),
    ];
    assert.ok(ids.includes('gatehouse.snapshot') && files.includes('media/icon.png'));
    assert.deepStrictEqual(
      ids.filter((id) => !registered.includes(id)),
      [],
    );
    assert.deepStrictEqual(
      files.filter((file) => !existsSync(join(extension.extensionPath, file))),
      [],
    );
  });
});
