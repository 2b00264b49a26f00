import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { copyOf } from '../../test/support/copy';
import { project, tempFolder, writeFiles } from '../../test/support/project';
import { posix } from '../../test/support/workspace';
import { copiesHome } from './slots';
import { Surroundings, neighboursIn } from './surroundings';

/** A project called `app`, so deep that only `parent` and two folders above it are near. */
function among(files, links = {}) {
  project();
  const parent = join(tempFolder(), 'a/b/c');
  writeFiles(parent, files);
  for (const [path, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(join(parent, path)), { recursive: true });
    symlinkSync(target, join(parent, path));
  }
  return { parent, top: join(parent, 'app'), real: (path) => readFileSync(join(parent, path), 'utf8') };
}

posix('only the neighbours that the project names are beside the copy, with their own', async () => {
  const { top } = among({
    'app/go.mod': 'replace x => ../x',
    'app/README.md': 'See ../z',
    'x/go.mod': 'replace w => ../w',
    'w/a': 'w',
    'y/a': 'y',
    'z/a': 'z',
    'go.work': 'use ./y',
  });
  expect((await copyOf(top)).sh('ls ..; cat ../w/a')).toBe('app\ngo.work\nw\nx\ny\nw');
});

posix.for([
  ['tests/a.py', 'Path(__file__).resolve().parents[2] / "data"', ['../data']],
  ['a.py', "Path(__file__).parent.parent / 'data'", ['../data']],
  ['tests/a.py', "Path(__file__).parent.parent / 'data'", []],
  ['tests/a.py', 'open("../data/rows")', ['../data/rows']],
  ['test/a.js', "join(__dirname, '..', '..', 'data'); require('../src')", ['../data']],
  ['a_test.go', 'filepath.Join("..", "data")', ['../data']],
] as const)('in %s, %s names %j', ([path, text, named]) => {
  expect(neighboursIn(path, Buffer.from(text))).toEqual(named);
});

posix('a write to a neighbour or through a link stays in the copy, is seen, and is taken back', async () => {
  const far = tempFolder({ 'data/rows': 'rows', env: 'KEY=1' });
  const { top, real } = among(
    { 'app/Makefile': 'cat ../library/a', 'library/a': 'a', 'assets/logo': 'logo' },
    { 'app/data': join(far, 'data'), 'app/.env': join(far, 'env'), 'app/assets': '../assets' },
  );
  const copy = await copyOf(top);
  copy.sh('echo x > ../library/a; rm assets/logo data/rows; touch data/new; echo x >> .env');
  expect(['library/a', 'assets/logo', 'app/data/rows', 'app/.env'].map(real)).toEqual([
    'a',
    'logo',
    'rows',
    'KEY=1',
  ]);
  const changes = await copy.changes();
  expect(changes.map((path): string => basename(path)).sort()).toEqual(['a', 'env', 'logo', 'new', 'rows']);
  await copy.revert(changes);
  expect([copy.sh('cat ../library/a assets/* data/* .env'), await copy.changes()]).toEqual([
    'alogorowsKEY=1',
    [],
  ]);
});

posix(
  'the next run finds the neighbours as they are by then, and none that is no longer linked',
  async () => {
    const { parent, top } = among(
      { 'app/a': '', 'x/a': 'old', 'y/a': '' },
      { 'app/x': '../x', 'app/y': '../y' },
    );
    const first = await copyOf(top);
    first.sh('touch x/left ../stray');
    await first.release();
    writeFiles(parent, { 'x/a': 'new' });
    rmSync(join(top, 'y'));
    expect((await copyOf(top)).sh('ls .. x; cat x/a')).toBe('..:\napp\nx\n\nx:\na\nnew');
  },
);

posix("a linked package finds its repository's packages, and the copy of the project", async () => {
  const { top } = among(
    {
      'app/index.js': "module.exports = 'original';",
      'other/.git/HEAD': '',
      'other/node_modules/hoisted/index.js': "module.exports = 'hoisted';",
      'other/packages/lib/package.json': '{}',
      'other/packages/lib/index.js': "console.log(require('hoisted'), require('app'));",
    },
    { 'app/node_modules/lib': '../../other/packages/lib', 'other/node_modules/app': '../../app' },
  );
  const copy = await copyOf(top);
  copy.write({ 'index.js': "module.exports = 'attempt';" });
  expect(copy.sh('node -r lib -e ""')).toBe('hoisted attempt\n');
});

posix('a link to the home folder, the root or a folder above leads nowhere, and is named', async () => {
  const home = tempFolder();
  vi.stubEnv('HOME', home);
  const { parent, top, real } = among(
    { 'app/a': '', 'lib/a': '' },
    { 'app/home': home, 'app/root': '/', 'app/up': '..', 'app/lib': '../lib', 'lib/home': home },
  );
  const writes = ['home', `root${home}`, 'up', 'lib/home'].map(
    (path) => `mkdir -p ${path}; touch ${path}/new`,
  );
  for (const _ of ['a new copy', 'the same again']) {
    const copy = await copyOf(top);
    for (const write of [...writes, 'echo x > up']) expect(() => copy.sh(write)).toThrow(/./);
    expect(copy.warnings).toEqual([expect.stringMatching(/: home, root, up, \.\.\/lib\/home\. .*`share`/)]);
    await copy.release();
  }
  expect([home, parent].map((folder) => existsSync(join(folder, 'new')))).toEqual([false, false]);
  const sharing = await copyOf(top, { share: ['home', 'root', 'up', '../lib/home'] });
  sharing.sh('printf x > up/new; printf x > lib/home/new');
  expect([real('new'), real('app/home/new'), sharing.warnings]).toEqual(['x', 'x', []]);
});

posix(
  'packages in a store and installed scripts work in the copy, and a write to them stays there',
  async () => {
    const files = {
      'store/x/node_modules/x/index.js': "console.log(require('y'));",
      'store/y/node_modules/y/index.js': "module.exports = 'y';",
      'tool/bin/tool': '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/text"\n',
      'tool/lib/text': 'tool',
      rows: '\0rows',
    };
    const { parent, top, real } = among(files, {
      'app/node_modules/x': '../../store/x/node_modules/x',
      'store/x/node_modules/y': '../../y/node_modules/y',
      'app/tool': '../tool/bin/tool',
      'app/rows': '../rows',
      'app/null': '/dev/null',
    });
    for (const path of ['tool/bin/tool', 'rows']) chmodSync(join(parent, path), 0o755);
    const copy = await copyOf(top);
    expect(copy.sh('node -r x -e ""; ./tool; cat null')).toBe('y\ntool');
    copy.sh(
      'for file in node_modules/x/index.js node_modules/x/../y/index.js tool rows; do echo >> $file; done',
    );
    expect(Object.keys(files).map(real)).toEqual(Object.values(files));
    expect(await copy.changes()).toHaveLength(4);
  },
);

posix.each([
  ['.local/bin/tool', '.local/share/private/login.keyring', '.local/lib/a'],
  ['.local/share/tool', '.local/share/private/login.keyring', '.local/share/package.json'],
  ['.config/service/tool', '.config/service/token', '.config/.git/HEAD'],
  ['Library/Application Support/tool', 'Library/Application Support/service/token', 'a'],
  ['Downloads/tool', 'Downloads/tax.pdf', 'Downloads/package.json'],
  ['Unterlagen/bin/tool', 'Unterlagen/tax.pdf', 'a'],
])('a link to ~/%s does not bring ~/%s', async (script, secret, other) => {
  const home = tempFolder({ [script]: '#!/bin/sh\necho tool\n', [secret]: '', [other]: '' });
  chmodSync(join(home, script), 0o755);
  const { top } = among({ 'app/a': '' }, { 'app/tool': join(home, script) });
  vi.stubEnv('HOME', home);
  const copy = await copyOf(top);
  const homeInCopy = readlinkSync(join(copy.top, 'tool')).slice(0, -script.length);
  expect([copy.sh('./tool'), existsSync(homeInCopy + secret)]).toEqual(['tool\n', false]);
});

posix.each([
  ['maven/bin/tool', 'maven/lib/a'],
  ['library/src/tool', 'library/.git/HEAD', 'library/a'],
  ['code/scripts/tool', 'code/scripts/a'],
  ['.sdkman/candidates/maven/3/bin/tool', '.sdkman/candidates/maven/3/lib/a'],
  ['.local/lib/node_modules/x/tool', '.local/lib/node_modules/y/a'],
])('a link to ~/%s brings the software that it is part of', async (script, ...others) => {
  const home = tempFolder(Object.fromEntries([script, ...others].map((path) => [path, '#!/bin/sh\n'])));
  chmodSync(join(home, script), 0o755);
  const { top } = among({ 'app/a': '' }, { 'app/tool': join(home, script) });
  vi.stubEnv('HOME', home);
  const homeInCopy = readlinkSync(join((await copyOf(top)).top, 'tool')).slice(0, -script.length);
  expect(existsSync(homeInCopy + others.at(-1))).toBe(true);
});

posix.each([
  ['the quota', 'other/film', 2, 1],
  ['the limit for a mention', 'other/film', 1100, 5000],
  ['the quota, by an ignored folder that holds the target', 'other/out/film', 2, 1],
])('a link works when the folder around its target passes %s', async (_name, film, mb, quotaMb) => {
  const { parent, top, real } = among(
    { 'other/.git/HEAD': '', 'other/.gitignore': 'out', 'other/out/lib.js': 'lib', [film]: '' },
    { 'app/lib.js': '../other/out/lib.js' },
  );
  truncateSync(join(parent, film), mb << 20);
  for (const _ of ['a new copy', 'the same again']) {
    const copy = await copyOf(top, { quotaMb });
    expect([copy.has(`../${film}`), await copy.changes()]).toEqual([false, []]);
    expect([copy.sh('printf x >> lib.js; cat lib.js'), real('app/lib.js')]).toEqual(['libx', 'lib']);
    await copy.release();
  }
});

posix(
  'a write through a link to nothing, or through one that was put later, creates no real file',
  async () => {
    const { parent, top } = among({ 'logs/a': '', 'other/a': '' }, { 'app/log': '../logs/new' });
    const copy = await copyOf(top);
    copy.sh('echo x > log');
    expect(await copy.changes()).toEqual(['../logs/new']);
    await copy.put([
      { path: 'later', content: { bytes: Buffer.from('../other'), mode: 0, type: 'symlink' } },
    ]);
    copy.sh('touch later/new || true');
    expect(['logs/new', 'other/new'].filter((path) => existsSync(join(parent, path)))).toEqual([]);
  },
);

posix('a neighbour that is replaced or removed, with the folder that holds it, comes back', async () => {
  const { parent, top } = among(
    { 'lib/a': 'a', 'data/rows': 'rows' },
    { 'app/lib': '../lib', 'app/rows': '../data/rows', 'app/log': '../data/log' },
  );
  const harms = [
    'rm -r ../lib ../data; touch ../lib',
    'rm ../data/rows; mkdir ../data/rows; touch rows/a log',
  ];
  const copy = await copyOf(top);
  for (const harm of harms) {
    copy.sh(harm);
    const changes = await copy.changes();
    await copy.accept(changes);
    await copy.revert(changes);
    expect([copy.sh('cat lib/a rows'), copy.has('log'), await copy.changes()]).toEqual(['arows', false, []]);
  }
  await copy.release();
  writeFiles(parent, { 'data/rows': 'more', 'data/log': 'log' });
  expect((await copyOf(top)).sh('cat rows log')).toBe('morelog');
});

posix('a linked program finds what lies around it, and a write to it stays in the copy', async () => {
  const program = '\x7fELF real';
  const { parent, top, real } = among(
    { 'app/a': '', 'tool/bin/tool': program, 'tool/bin/second': program, 'tool/lib/a': 'library' },
    { 'app/tool': '../tool/bin/tool' },
  );
  for (const name of ['tool', 'second']) chmodSync(join(parent, 'tool/bin', name), 0o755);
  const bytes = Buffer.from('../tool/bin/second');
  for (const _ of ['a new copy', 'the same again']) {
    const copy = await copyOf(top);
    await copy.put([{ path: 'later', content: { bytes, mode: 0, type: 'symlink' } }]);
    expect(copy.sh('cat tool later "$(dirname "$(realpath tool)")/../lib/a"')).toBe(
      `${program}${program}library`,
    );
    copy.sh('cp a tool; cp a later');
    expect(['tool/bin/tool', 'tool/bin/second'].map(real)).toEqual([program, program]);
    await copy.revert(await copy.changes());
    expect(copy.sh('cat tool later; cp a tool')).toBe(program + program);
    await copy.release();
  }
  (await copyOf(top, { share: ['../tool'] })).sh('printf built > tool');
  expect(real('tool/bin/tool')).toBe('built');
});

posix('a link follows a link on its way that has been pointed elsewhere', async () => {
  const { parent, top } = among(
    { 'app/a': '', 'v1/rows': 'old', 'v2/rows': 'new' },
    { 'app/data': '../current', current: 'v1' },
  );
  await (await copyOf(top)).release();
  rmSync(join(parent, 'current'));
  symlinkSync('v2', join(parent, 'current'));
  expect((await copyOf(top)).sh('cat data/rows')).toBe('new');
});

posix('a link out of an outside Python environment leads to a copy', async () => {
  const { parent, top, real } = among(
    { 'app/a': '', 'venv/pyvenv.cfg': '', 'data/rows': 'rows' },
    { 'venv/data': '../data' },
  );
  vi.stubEnv('VIRTUAL_ENV', join(parent, 'venv'));
  const copy = await copyOf(top);
  expect(copy.sh('cd "$VIRTUAL_ENV"; printf x >> data/rows; cat data/rows')).toBe('rowsx');
  expect(real('data/rows')).toBe('rows');
});

posix('the work on links out of the project grows no faster than their number', async () => {
  const entriesWalked = async (count) => {
    const names = Array.from({ length: count }, (_, at) => `${at}.csv`);
    const { top } = among(
      Object.fromEntries(names.map((name) => [`store/${name}`, ''])),
      Object.fromEntries(names.map((name) => [`app/${name}`, `../store/${name}`])),
    );
    const walks = vi.spyOn(Map.prototype, Symbol.iterator as never);
    await copyOf(top);
    const maps = [...walks.mock.contexts] as Map<unknown, unknown>[];
    walks.mockRestore();
    return maps.reduce((sum, { size }) => sum + size, 0);
  };
  expect(await entriesWalked(200)).toBeLessThan(5 * (await entriesWalked(50)));
});

posix('a large folder that is only mentioned is left out, whatever the quota', async () => {
  const { parent, top } = among(
    { 'app/Makefile': 'cat ../named/rows', 'named/rows': '' },
    { 'app/linked': '../linked' },
  );
  truncateSync(join(parent, 'named/rows'), 1100 << 20);
  writeFiles(parent, { 'linked/a': '' });
  const copy = await copyOf(top, { quotaMb: 5000 });
  expect([copy.has('linked/a'), copy.has('../named')]).toEqual([true, false]);
});

posix('a mention brings no hidden folder of the home folder, nor that folder by another name', async () => {
  const { parent, top } = among(
    { 'app/test.js': "refuses('../.ssh/id_rsa', '../me/notes', '../lib/a')", '.ssh/id_rsa': '', 'lib/a': '' },
    { me: '.' },
  );
  vi.stubEnv('HOME', parent);
  expect((await copyOf(top)).sh('ls -A ..')).toBe('app\nlib\n');
});

posix("neither a mention nor a link into one brings any of the system's folders", () => {
  const surroundings = new Surroundings('/app', '/state/at', '/state/far');
  const named = ['/etc/passwd', '/proc/self', '/shared/a'].map((path) => surroundings.namedBy(path));
  expect(named).toEqual([undefined, undefined, '/shared']);
  const script = `/tmp/${basename(tempFolder())}.js`;
  writeFiles('/tmp', { [basename(script)]: '' });
  onTestFinished(() => rmSync(script));
  expect(surroundings.linkedBy(script)).toEqual([script]);
});

posix('git in a distant neighbour finds no repository that holds the copies', async () => {
  const { top } = among({ 'app/a': '../../lib/a', '../lib/a': '' });
  mkdirSync(copiesHome(), { recursive: true });
  for (const folder of [top, copiesHome()]) execFileSync('git', ['init', '-q', folder]);
  expect((await copyOf(top)).sh('cd ../../lib; git rev-parse --show-toplevel || echo none')).toBe('none\n');
});

posix('what is too large is left out, and `share` links it', async () => {
  const { parent, top, real } = among(
    { 'app/a': '', 'big/rows': Buffer.alloc(2 << 20) },
    { 'app/big': '../big' },
  );
  const copy = await copyOf(top, { quotaMb: 1 });
  expect([copy.has('big'), copy.warnings]).toEqual([
    false,
    [expect.stringMatching(/^\.\.\/big is too large.*`share`/)],
  ]);
  await copy.release();
  const sharing = await copyOf(top, { quotaMb: 1, share: ['../big'] });
  sharing.sh('echo x > big/new');
  await sharing.release();
  await copyOf(top);
  expect([real('big/new'), existsSync(join(parent, 'big/rows'))]).toEqual(['x\n', true]);
});

posix.each([
  ['a neighbour', '../big'],
  ["a neighbour's ignored folder", '../library/node_modules'],
  ['an ignored folder', 'node_modules'],
])('`share` links a path inside %s that is left out', async (_, big) => {
  const { top, real } = among({
    'app/Makefile': `cat ${big}/rows`,
    [`app/${big}/rows`]: Buffer.alloc(2 << 20),
    [`app/${big}/in/small/a`]: 'a',
  });
  for (const quotaMb of [1, 1, 5, 1]) {
    const copy = await copyOf(top, { quotaMb, share: [`${big}/in/small`] });
    expect([copy.has(`${big}/rows`), await copy.changes()]).toEqual([quotaMb > 1, []]);
    copy.sh(`printf x >> ${big}/in/small/a; touch ${big}/in/stray`);
    await copy.revert(await copy.changes());
    expect(copy.has(`${big}/in/small/a`)).toBe(true);
    await copy.release();
  }
  expect(real(`app/${big}/in/small/a`)).toBe('axxxx');
});
