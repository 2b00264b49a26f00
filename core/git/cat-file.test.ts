import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { CatFile } from './cat-file';

const MISSING = '1'.repeat(40);

function repositoryWith(contents) {
  const cwd = tempFolder();
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
  git('init', '-q');
  contents.forEach((bytes, at) => writeFileSync(join(cwd, `${at}`), bytes));
  return { cwd, hashes: git('hash-object', '-w', ...contents.map((_, at) => `${at}`)).split('\n') };
}

afterEach(() => vi.useRealTimers());

describe('CatFile', () => {
  it('answers questions in order, whatever the sizes, the limits and what is missing', async () => {
    const contents = [0, 1, 7, 65_530, 65_536, 300_000].map((size) => Buffer.alloc(size, '12\n missing\n'));
    const { cwd, hashes } = repositoryWith(contents);
    const catFile = new CatFile(cwd);
    const question = fc.tuple(fc.array(fc.nat(contents.length)), fc.constantFrom(0, 7, 65_535, Infinity));
    const holds = async (questions) => {
      const answers = await Promise.all(
        questions.map(([asked, largest]) =>
          catFile.ask(
            asked.map((at) => hashes[at] ?? MISSING),
            largest,
          ),
        ),
      );
      const seen = (size, bytes) => [size, bytes?.toString('latin1')];
      expect(answers.map((found) => found.map((one) => one && seen(one.size, one.bytes)))).toEqual(
        questions.map(([asked, largest]) =>
          asked
            .map((at) => contents[at])
            .map((bytes) => bytes && seen(bytes.length, bytes.length <= largest ? bytes : undefined)),
        ),
      );
    };
    await fc.assert(fc.asyncProperty(fc.array(question, { maxLength: 3 }), holds), { seed: 14, numRuns: 40 });
  });

  it('starts git again after it was let go in the middle of a large object', async () => {
    const { cwd, hashes } = repositoryWith([Buffer.alloc(2_000_000), Buffer.from('small')]);
    const catFile = new CatFile(cwd);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    expect(await catFile.ask([hashes[0]], 10)).toEqual([{ size: 2_000_000 }]);
    vi.runAllTimers();
    expect(await catFile.ask([hashes[1]])).toEqual([{ size: 5, bytes: Buffer.from('small') }]);
  });

  it("rejects with git's complaint, each time", async () => {
    const catFile = new CatFile(tempFolder());
    await expect(catFile.ask([MISSING])).rejects.toThrow(/not a git repository/);
    await expect(catFile.ask([MISSING])).rejects.toThrow(/not a git repository/);
  });
});
