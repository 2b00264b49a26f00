import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';
import { readerFor } from '../../dependencies/readers';

const pom = (body) => `<?xml version="1.0"?>\n<project>\n${body}\n</project>\n`;
const artifact = (name, version) =>
  `<dependency>\n<groupId>g</groupId>\n<artifactId>${name}</artifactId>\n<version>${version}</version>\n</dependency>`;
const findings = async (path, before, after) => {
  const result = await check('dependency-guard', {
    before: before ? { [path]: before } : {},
    after: { [path]: after },
  });
  expect(result.status).not.toBe('skipped');
  return result['findings'];
};

test.each([
  [
    'package.json',
    '{"dependencies":{"a":"1"}}',
    '{"dependencies":{\n"a":"1",\n"@x/b":"^2"}}',
    ':3 adds the dependency @x/b ^2.',
  ],
  [
    'web/package.json',
    '{"devDependencies":{"a":"1"}}',
    '{"devDependencies":{"a":"npm:b@1"}}',
    ':1 changes a from 1 to npm:b@1.',
  ],
  ['package.json', '{}', '{"overrides":{"a":{"b":"2"}}}', ':1 adds the dependency a b: 2.'],
  ['pnpm-workspace.yaml', 'catalog:\n  a: ^1\n', 'catalog:\n  a: ^2\n', ':2 changes a from ^1 to ^2.'],
  ['requirements-dev.txt', 'a==1\n', 'a==1\nFoo_Bar>=2 # why\n', ':2 adds the dependency foo-bar >=2.'],
  [
    'requirements/base.in',
    'a\n',
    '--extra-index-url https://x.test\na\n',
    ':1 adds the dependency --extra-index-url https://x.test.',
  ],
  [
    'pyproject.toml',
    '[project]\ndependencies = ["a"]\n',
    '[project]\ndependencies = ["a<2"]\n',
    ':2 changes a from any version to <2.',
  ],
  [
    'pyproject.toml',
    '',
    '[tool.poetry.group.x.dependencies]\npython = "3"\nb = {git = "u"}\n',
    ':3 adds the dependency b git: u.',
  ],
  [
    'Pipfile',
    '[packages]\n',
    '[packages]\nb = "*"\n[requires]\npython_version = "3"\n',
    ':2 adds the dependency b *.',
  ],
  [
    'setup.cfg',
    '[options]\ninstall_requires =\n  a\n',
    '[options]\ninstall_requires =\n  a\n  b>=1\nzip_safe = no\n',
    ':4 adds the dependency b >=1.',
  ],
  [
    'setup.py',
    'setup(name="x")\n',
    'setup(name="y",\n extras_require={"t": ["b"]}, url="u")\n',
    ':2 adds the dependency b.',
  ],
  [
    'Cargo.toml',
    '[package]\n',
    '[package]\n[target.\'cfg(unix)\'.dependencies]\nlibc = "0.2"\n',
    ':3 adds the dependency libc 0.2.',
  ],
  [
    'go.mod',
    'require (\n\tx.test/a v1.0.0\n)\n',
    'require (\n\tx.test/a v1.0.0\n)\nreplace x.test/a => ../a\n',
    ':4 changes x.test/a from v1.0.0 to => ../a.',
  ],
  ['pom.xml', pom(''), pom(artifact('a', '1')), ':5 adds the dependency g:a 1.'],
  [
    'pom.xml',
    ...['1.0', '2.0'].map((v) => pom(`<properties><v>${v}</v></properties>\n${artifact('a', '${v}')}`)),
    ':3 changes g:a from 1.0 to 2.0.',
  ],
])('%s: finds the dependency and its line (%#)', async (path, before, after, expected) => {
  expect(await findings(path, before, after)).toBe(path + expected);
  expect(await findings(path, before, `\ufeff${after.replaceAll('\n', '\r\n')}`)).toContain(
    expected.replace(/^:\d+/, ''),
  );
});

test.each([
  [
    'package.json',
    '{"version":"1","dependencies":{"a":"1","b":"1"}}',
    '{\n"version":"2",\n"devDependencies":{"a":"1"}}',
  ],
  ['requirements.txt', 'Foo_Bar>=1,<2\nb==1\n', '# pinned\nb == 1 \\\n  --hash=sha256:00\nfoo-bar <2, >=1\n'],
  ['Cargo.toml', '[dependencies]\na = "1"\n', '[dependencies.a]\nversion = "1"\n'],
  [
    'go.mod',
    'go 1.21\nrequire x.test/a v1.0.0\n',
    'go 1.22\nrequire (\n\t"x.test/a" v1.0.0 // indirect\n)\n',
  ],
  ['pom.xml', pom(artifact('a', '1')), pom(`<!-- ${artifact('b', '1')} -->\n${artifact('a', ' 1 ')}`)],
])('%s: reformatting and removing ask nothing', async (path, before, after) => {
  expect(await findings(path, before, after)).toBe('');
});

test('pip ends a line at a lone carriage return too', async () => {
  expect(await findings('requirements.txt', '# a\n', '# a\rb\n')).toContain('adds the dependency b.');
});

test('a manifest that cannot be read is a finding, and one that only moved is none', async () => {
  const manifest = '{"dependencies":{"a":"1"}}';
  expect(await findings('package.json', manifest, '{"dependencies":')).toContain('cannot be read');
  const moved = await check('dependency-guard', {
    before: { 'a/package.json': manifest },
    after: { 'a/package.json': null, 'b/package.json': manifest },
  });
  expect(moved).toMatchObject({
    status: 'passed',
    signals: { dependencies_added: 0, dependencies_removed: 0 },
  });
});

test('the readers of go.mod and requirements give back what was written, however it is laid out', async () => {
  const [go, pip] = [await readerFor('go.mod'), await readerFor('requirements.txt')];
  const name = fc.stringMatching(/^[a-z][a-z0-9]{0,8}$/);
  const space = fc.constantFrom(' ', '\t', '  ');
  const property = fc.property(fc.array(fc.tuple(name, fc.nat(), space, fc.boolean())), (rows) => {
    const asGo = rows.map(([id, n, gap, block]) =>
      block ? `require (\n${id}${gap}v${n} // c\n)` : `require ${id}${gap}v${n}`,
    );
    expect(go?.(asGo.join('\n'))).toEqual(rows.map(([id, n]) => ({ name: id, wanted: `v${n}` })));
    const asPip = rows.map(([id, n, gap, comment]) => `${id}${gap}==${n}${comment ? `${gap}# c` : ''}`);
    expect(pip?.(asPip.join('\n'))).toEqual(rows.map(([id, n]) => ({ name: id, wanted: `==${n}` })));
  });
  fc.assert(property, { seed: 1 });
});
