import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { listFiles } from './files';
import { identity, repositoryOf } from './repository';

test('lists existing files, tracked or not ignored', async () => {
  const { root, write, git } = project({ gone: '', 'kept.log': '', 'out/kept': '' });
  write({
    '.gitignore': '\ufeff*.log\r\nout/\r\n',
    'new.log': '',
    'out/new': '',
    'src/new': '',
    'in/.git/HEAD': '',
    'in/own.log': '',
    'x.bak': '',
  });
  git('config', 'core.excludesFile', join(tempFolder({ ignore: '*.bak' }), 'ignore'));
  rmSync(join(root, 'gone'));
  expect(await listFiles(root)).toEqual(['.gitignore', 'in/own.log', 'kept.log', 'out/kept', 'src/new']);
});

test('needs no repository, and is not blinded by one that ignores the whole project', async () => {
  const files = { '.gitignore': 'x\n', x: '', 'src/y': '' };
  expect(await listFiles(project(files, { git: false }).root)).toEqual(['.gitignore', 'src/y']);
  const { root, write } = project({ '.gitignore': '*\n' });
  write({ 'app/src/y': '' });
  expect(await listFiles(join(root, 'app'))).toEqual(['src/y']);
});

test('random ignore rules give what git gives', async () => {
  const folders = ['', 'a/', 'a/b/', 'b/', '[b]/'];
  const { root, write, git } = project();
  write(
    Object.fromEntries(
      folders.flatMap((folder) => ['x.o', 'y', 'c/y', '#z'].map((name) => [folder + name, ''])),
    ),
  );
  const name = fc.constantFrom(
    'a',
    'b',
    'c',
    'y',
    '*.o',
    '*',
    '**',
    '?',
    '[ab]',
    '[!a]',
    '\\#z',
    '#z',
    'y ',
    '[z',
  );
  const pattern = fc
    .tuple(
      fc.constantFrom('', '', '!', '/', '!/'),
      fc.array(name, { minLength: 1, maxLength: 2 }),
      fc.constantFrom('', '', '/'),
    )
    .map(([start, names, end]) => start + names.join('/') + end);
  const rules = fc.array(fc.array(pattern, { maxLength: 3 }), {
    minLength: folders.length,
    maxLength: folders.length,
  });
  const property = fc.asyncProperty(rules, async (lists) => {
    write(Object.fromEntries(folders.map((folder, at) => [`${folder}.gitignore`, lists[at].join('\n')])));
    expect(await listFiles(root)).toEqual(
      git('ls-files', '-oz', '--exclude-standard').split('\0').filter(Boolean).sort(),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: Number(process.env.GATEHOUSE_PROPERTY_RUNS ?? 60) });
});

test('finds the repository and the user, whatever a hook has set', async () => {
  const { root } = project({ 'app/x': '' });
  vi.stubEnv('GIT_DIR', tempFolder());
  const [repository, user] = await Promise.all([repositoryOf(join(root, 'app')), identity(root)]);
  vi.stubEnv('GIT_DIR', undefined);
  expect(repository).toMatchObject({
    top: root,
    gitDir: join(root, '.git'),
    commonDir: join(root, '.git'),
    prefix: 'app/',
  });
  expect(user).toBe('Test User <user@example.com>');
});
