import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  lstatSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { copyOf } from '../../test/support/copy';
import { project } from '../../test/support/project';
import { posix } from '../../test/support/workspace';
import { ancestorsOf } from '../git/names';

const path = fc
  .array(fc.constantFrom('a', 'b', 'out'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const kinds = ['write', 'write', 'write', 'remove', 'link', 'folder', 'move', 'moveAndLink', 'chmod'];
const steps = fc.array(
  fc.record({ kind: fc.constantFrom(...kinds), path, other: path, text: fc.constantFrom('1', '2', '33') }),
  { maxLength: 6 },
);
const statOf = (location) => lstatSync(location, { throwIfNoEntry: false });

function perform(top, { kind, path, other, text }) {
  const clear = (each) => {
    for (const folder of ancestorsOf(each))
      if (statOf(join(top, folder))?.isDirectory() === false) rmSync(join(top, folder));
    mkdirSync(dirname(join(top, each)), { recursive: true });
    return join(top, each);
  };
  const location = clear(path);
  const stats = statOf(location);
  if (kind === 'chmod') return stats?.isFile() && chmodSync(location, stats.mode ^ 0o100);
  if (kind.startsWith('move')) {
    if (
      !stats ||
      stats.isSymbolicLink() ||
      other.includes('/') ||
      path.split('/')[0] === other ||
      path.includes('/')
    )
      return;
    rmSync(clear(other), { recursive: true, force: true });
    renameSync(location, join(top, other));
    return kind === 'moveAndLink' && symlinkSync(other, location);
  }
  if (kind !== 'write' || !stats?.isFile()) rmSync(location, { recursive: true, force: true });
  if (kind === 'write') writeFileSync(location, text);
  if (kind === 'link') symlinkSync(other, location);
  if (kind === 'folder') mkdirSync(location);
}

function contentOf(top, folder = '') {
  return readdirSync(join(top, folder)).flatMap((name) => {
    const path = folder ? `${folder}/${name}` : name;
    const stats = lstatSync(join(top, path));
    if (name === '.git' || name === 'many') return [];
    if (stats.isDirectory()) return [[path, 'folder'], ...contentOf(top, path)];
    return [
      [
        path,
        stats.isFile()
          ? `${stats.mode} ${readFileSync(join(top, path), 'utf8')}`
          : `-> ${readlinkSync(join(top, path))}`,
      ],
    ];
  });
}
const filesOf = (top) => new Map<string, string>(contentOf(top).filter(([, what]) => what !== 'folder'));

posix.for([0, 600])(
  'whatever is done on either side, changes are found, reverted and refreshed (%i more files)',
  async (count) => {
    const many = Array.from({ length: count }, (_, at) => [`many/${at}`, '']);
    const { root } = project({ '.gitignore': 'out\n', ...Object.fromEntries(many) });
    const round = async (inProject, inCopy, reverts) => {
      for (const step of inProject) perform(root, step);
      const copy = await copyOf(root);
      try {
        expect(contentOf(copy.top)).toEqual(contentOf(root));
        expect(copy.sh('git status --porcelain')).toBe('');
        const before = filesOf(copy.top);
        for (const step of inCopy) perform(copy.top, step);
        const after = filesOf(copy.top);
        const changed = [...before.keys(), ...after.keys()].filter(
          (each) => before.get(each) !== after.get(each),
        );
        const found = await copy.changes();
        expect(found).toEqual(expect.arrayContaining(changed));
        expect(found.filter((each) => !before.has(each) && !after.has(each))).toEqual([]);
        expect(await copy.changes()).toEqual(found);
        await (reverts ? copy.revert(found) : copy.accept(found));
        expect(filesOf(copy.top)).toEqual(reverts ? before : after);
        expect(await copy.changes()).toEqual([]);
      } finally {
        await copy.release();
      }
    };
    const numRuns = Number(process.env.RUNS ?? 25);
    await fc.assert(fc.asyncProperty(steps, steps, fc.boolean(), round), {
      seed: 13,
      numRuns,
      endOnFailure: true,
    });
  },
);
