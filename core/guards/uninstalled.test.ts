import { expect, test } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { tempFolder } from '../../test/support/project';
import { uninstalledDoubt } from './uninstalled';

const MANIFESTS = {
  'app/package.json': (wanted) => JSON.stringify({ dependencies: { ms: wanted } }),
  'package-lock.json': (version) => JSON.stringify({ packages: { '': {}, 'node_modules/ms': { version } } }),
  'requirements.txt': (wanted) => `Ms${wanted}\n`,
  'requirements/django.txt': (wanted) => `Ms${wanted}\n`,
};

test.each([
  ['app/package.json', '^2.2.0', {}, true],
  ['app/package.json', '^1.0.0', {}, true],
  ['app/package.json', '2.1.2', {}, true],
  ['app/package.json', '^2.0.5', {}, false],
  ['app/package.json', '^1.0.0 || ^2.0.0', {}, false],
  ['app/package.json', 'workspace:*', {}, false],
  ['app/package.json', '^3.0.0', { setup: 'npm install' }, false],
  ['examples/a/package.json', '^3.0.0', {}, false],
  ['requirements.txt', '>=3', { test: 'env/bin/pytest' }, false],
  ['package-lock.json', '2.1.4', {}, true],
  ['package-lock.json', '2.1.3', {}, false],
  ['requirements.txt', '[fast]>=2.10,<3', {}, true],
  ['requirements.txt', '==2.1.0', {}, true],
  ['requirements/django.txt', '==2.1.0', {}, true],
  ['requirements.txt', '==2.1.*', {}, false],
  ['requirements.txt', '>=1.5, <3', {}, false],
  ['requirements.txt', '>=3; python_version > "3.20"', {}, false],
  ['requirements.txt', '>=3', { test: 'uv run pytest' }, false],
])(
  'with 2.1.3 installed, %s that asks for %s under %j is untested: %s',
  async (path, wanted, settings, is) => {
    const root = tempFolder({
      'node_modules/ms/package.json': '{"version": "2.1.3"}',
      '.venv/lib/python3.12/site-packages/ms-2.1.3.dist-info/RECORD': '',
    });
    const write = MANIFESTS[path] ?? MANIFESTS['app/package.json'];
    const change = await changeInMemory({ before: { [path]: write('') }, after: { [path]: write(wanted) } });
    const doubt = await uninstalledDoubt(
      change,
      { root, env: {} },
      { test: '.venv/bin/pytest', ...settings },
    );
    expect(doubt?.includes('ms 2.1.3') ?? false).toBe(is);
  },
);
