import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { decodePath, encodePath } from './names';
import { repositoryOf } from './repository';
import { readStaging } from './staging';

async function staged(...layout) {
  const { root, git, write } = project(
    Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`d${at % 3}/é${at}`, ''])),
  );
  git('config', 'splitIndex.maxPercentChange', '100');
  git('update-index', ...layout);
  write({ 'd1/é1': 'x', 'd2/é149': 'x', 'd1/new': 'x', later: '' });
  git('add', 'd1', 'd2');
  git('add', '-N', 'later');
  git('rm', '-qr', 'd0');
  git(
    'update-index',
    '--add',
    '--cacheinfo',
    `100644,${git('rev-parse', ':d1/new').trim()},${'long/'.repeat(900)}name`,
  );
  return { git, file: join(root, '.git/index'), repository: await repositoryOf(root) };
}

const LAYOUTS = ['--index-version=3', '--index-version=4', '--split-index'];

test.each(LAYOUTS)('reads an index made with %s as git does', async (layout) => {
  const { git, repository } = await staged(...layout.split('='));
  const { index } = readStaging(repository);
  const lines = Array.from(
    { length: index.count },
    (_, at) => `100644 ${index.hash(at)} ${index.stage(at)}\t${index.path(at)}\0`,
  );
  expect(lines.join('')).toBe(git('ls-files', '-sz'));
});

test.each(LAYOUTS)(
  'a damaged index made with %s is read or turned down, and never throws',
  async (layout) => {
    const { file, repository } = await staged(...layout.split('='));
    const whole = readFileSync(file);
    const damage = fc.tuple(fc.nat(whole.length - 1), fc.nat(255), fc.boolean());
    const property = fc.property(damage, ([at, byte, cut]) => {
      writeFileSync(
        file,
        Buffer.concat([whole.subarray(0, at), Buffer.of(byte), whole.subarray(cut ? whole.length : at + 1)]),
      );
      expect(readStaging(repository)?.index.digest('') ?? 'damaged').toMatch(/^([0-9a-f]{40}|damaged)$/);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  },
);

test('any bytes are a path, through JSON too', () => {
  const property = fc.property(fc.uint8Array(), fc.string({ unit: 'binary' }), (bytes, text) => {
    const name = Buffer.concat([bytes, Buffer.from(`/${text}`)]);
    expect(encodePath(JSON.parse(JSON.stringify(decodePath(name))))).toEqual(name);
  });
  fc.assert(property, { seed: 7 });
});
