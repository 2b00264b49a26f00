import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { GUARD, when } from '../../test/support/specs';
import { getGate } from '../spec/catalogue';
import { loadProject, loadSettings } from './load';

test.for([undefined, '', '# nothing yet\n', '---\n', 'gates:\n#  - a\nguards:\nlimits:\n'])(
  '%j gives the defaults',
  (text) => {
    expect(loadSettings(tempFolder(text === undefined ? {} : { 'gatehouse.yaml': text }))).toEqual({
      specs: 'specs',
      cogs: [],
      frames: [],
      gates: [],
      gates_off: [],
      guards: {},
      additional_validation: {},
      review: [],
      protect: [],
      share: [],
      test_in_place: false,
      limits: {
        attempts: 12,
        copies_mb: 20_480,
        minutes: 30,
        thrashing: 2,
        test_minutes: 10,
        outage_minutes: 5,
        store_mb: 2048,
      },
    });
  },
);

test('fills in around what is written', () => {
  const text = '\ufefftest:\tnpm test\r\nguards: { lint: { run: a } }\r\nlimits: { attempts: "3" }\r\n';
  expect(loadSettings(tempFolder({ 'gatehouse.yaml': text }))).toMatchObject({
    test: 'npm test',
    guards: { lint: { run: 'a', timeout_seconds: 300 } },
    limits: { attempts: 3, minutes: 30 },
  });
});

test('loadSettings lists every error; loadProject keeps what is sound', () => {
  const root = tempFolder({ 'gatehouse.yaml': 'test: a\ngates: [none]\nlimits: 3\n' });
  expect(() => loadSettings(root)).toThrow(
    /gatehouse.yaml:2:9: There is no Gate `none`.*\n  gatehouse.yaml:3:9: `limits` must be/,
  );
  expect(loadProject(root)).toMatchObject({
    settings: { test: 'a', limits: { attempts: 12 } },
    diagnostics: [{ line: 2 }, { line: 3 }],
  });
});

test.for([{}, { 'gatehouse.yaml': '' }])(
  'a gatehouse.yml is refused, not passed over, beside %j',
  (files) => {
    const root = tempFolder({ 'gatehouse.yml': 'limits: { cost_usd: 1 }', ...files });
    expect(() => loadSettings(root)).toThrow('Rename it to `gatehouse.yaml`');
  },
);

test('own specs replace built-in ones, and a broken one does not fall back on them', () => {
  const root = tempFolder({
    'gatehouse.yaml': 'specs: rules',
    'rules/guards/size.yaml': GUARD,
    'rules/gates/release-approval.yaml': when('risky').replace('id: g', 'id: release-approval'),
    'rules/gates/sensitive-data-stop.yaml': 'id: [',
  });
  const { catalogue } = loadProject(root);
  expect(getGate(catalogue, 'release-approval:9.9')).toMatchObject({
    when: 'risky',
    stage: 'post_run',
    enabled: true,
  });
  expect(catalogue.fileOf('guard', 'size')).toBe(join(root, 'rules/guards/size.yaml'));
  expect(catalogue.fileOf('guard', 'loop-guard')).toBeUndefined();
  expect(() => getGate(catalogue, 'sensitive-data-stop')).toThrow('has errors');
  expect(() => getGate(catalogue, 'release-aproval')).toThrow('Did you mean `release-approval`?');
});

test.each([
  'auth\\**',
  'auth\\login.js',
  '“auth/**”',
  'auth/**\u00a0',
  '\u200bauth/**',
  'auth/**, db/**',
  'auth/**,db/**',
  'auth/** db/**',
])('the glob %j, which would guard nothing, is an error', (glob) => {
  const root = tempFolder({ 'gatehouse.yaml': `review:\n  - ${glob}\nprotect:\n  - ${glob}\n` });
  expect(loadProject(root).diagnostics).toMatchObject([
    { line: 2, severity: 'error' },
    { line: 4, severity: 'error' },
  ]);
});

test('a glob may hold spaces, alternatives and escaped brackets', () => {
  const review = [
    'My Docs/**',
    'Legal, HR/**',
    '* copy.txt',
    '{a/**,b/**}',
    '*.{js,ts}',
    'app/\\[id\\]/**',
    'l’été/',
  ];
  expect(loadSettings(tempFolder({ 'gatehouse.yaml': JSON.stringify({ review }) })).review).toEqual(review);
});

test('loadSettings names the last of many errors too', () => {
  const gates = Array.from({ length: 25 }, (_, at) => `none-${at}`);
  const root = tempFolder({ 'gatehouse.yaml': `gates: [${gates.join(', ')}]\n` });
  expect(() => loadSettings(root)).toThrow('`none-24`');
});
