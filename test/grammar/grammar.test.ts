import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/project';

/** VS Code's own YAML grammar is not on npm. This one gives the injection keys and comments to compete with. */
const YAML = {
  scopeName: 'source.yaml',
  patterns: [
    { match: '#.*', name: 'comment.line.yaml' },
    { match: '\\w+(?=:)', name: 'entity.name.tag.yaml' },
  ],
};

test('colours conditions, and no other `when`', async () => {
  const host = join(tempFolder({ 'yaml.json': JSON.stringify(YAML) }), 'yaml.json');
  const args = ['--config', 'package.json', '-g', host, 'test/grammar/condition.yaml'];
  const { exitCode, all } = await execa('vscode-tmgrammar-test', args, {
    preferLocal: true,
    reject: false,
    all: true,
  });
  expect(all).toContain('run successfuly');
  expect(exitCode).toBe(0);
});
