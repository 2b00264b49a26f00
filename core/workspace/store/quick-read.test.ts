import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/project';
import { hashOf } from './hash';
import { quickRead } from './quick-read';

/** Versions of one long text, which git stores as chains of deltas, and bytes that do not compress. */
function repositoryOf(algorithm) {
  const lines = Array.from({ length: 9000 }, (_, at) => `line ${(at * 2654435761) % 1e9}\n`);
  const texts = fc
    .sample(fc.tuple(fc.noBias(fc.nat(9000)), fc.nat(40), fc.string()), { seed: 5, numRuns: 20 })
    .map(([at, dropped, text]) => (lines.splice(at, dropped, text), Buffer.from(lines.join(''))));
  const noise = fc.sample(fc.uint8Array({ maxLength: 5000, size: 'max' }), { seed: 6, numRuns: 10 });
  const blobs = [Buffer.alloc(0), ...texts, ...noise.map((bytes) => Buffer.from(bytes))];
  const { root, git } = project(Object.fromEntries(blobs.entries()), { git: false });
  git('init', '-q', `--object-format=${algorithm}`);
  git('add', '-A');
  const objects = join(root, '.git/objects');
  const readAll = () => blobs.map((blob) => quickRead([objects], hashOf(blob, algorithm))?.equals(blob));
  return { git, objects, readAll };
}

test.each(['sha1', 'sha256'])('loose, packed and deltified blobs are read, under %s', (algorithm) => {
  const { git, objects, readAll } = repositoryOf(algorithm);
  expect(new Set(readAll())).toEqual(new Set([true]));
  git('repack', '-adq');
  const [pack] = readdirSync(join(objects, 'pack')).filter((name) => name.endsWith('.pack'));
  expect(git('verify-pack', '-s', join(objects, 'pack', pack))).toContain('chain length = 2');
  expect(new Set(readAll())).toEqual(new Set([true]));
  expect(quickRead([objects], hashOf(Buffer.from('absent'), algorithm))).toBeUndefined();
});

test('a damaged pack gives the right bytes or none', () => {
  const { git, objects, readAll } = repositoryOf('sha1');
  git('repack', '-adq');
  for (const name of readdirSync(join(objects, 'pack'))) {
    const file = join(objects, 'pack', name);
    const whole = readFileSync(file);
    const damage = fc.tuple(fc.noBias(fc.nat(whole.length - 1)), fc.nat(255));
    for (const [at, byte] of fc.sample(damage, { seed: 7, numRuns: 8 })) {
      rmSync(file);
      writeFileSync(file, Buffer.from(whole).fill(byte, at, Math.min(at + 40, whole.length)));
      expect(readAll()).not.toContain(false);
    }
    writeFileSync(file, whole);
  }
});
