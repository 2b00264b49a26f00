import { existsSync, lstatSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test, vi } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { claude } from '../agents/claude';
import { AGENTS } from '../agents/registry';
import { installHooks, removeHooks } from './install';
import { withHooks, withoutHooks } from './settings-file';
import { altersHooks } from '../agents/tampering';

const ALL = AGENTS.map(({ id }) => id);
const THEIRS = '{ "hooks": [{ "type": "command", "command": "say done" }] }';
const parsed = (text) => {
  const errors = [];
  const value = parse(text.trim(), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
};

test('installing and removing can be repeated, and leave nothing behind', () => {
  const root = tempFolder();
  expect(installHooks(root, ALL).map(({ changed }) => changed)).toEqual(ALL.map(() => true));
  expect(installHooks(root, ALL).filter(({ changed }) => changed)).toEqual([]);
  expect(JSON.parse(readFileSync(join(root, '.cursor/hooks.json'), 'utf8')).version).toBe(1);
  expect(removeHooks(root, [])).toHaveLength(ALL.length);
  expect(removeHooks(root, ALL).filter(({ changed }) => changed)).toEqual([]);
  expect(readdirSync(root)).toEqual([]);
});

test.for([
  '{ "model": "opus" }',
  '{\n\t"model": "opus" // the dear one\n}\n',
  '\ufeff{\r\n    // 設定\r\n    "env": {"A":"1"},\r\n}\r\n',
  '// Ours.\n{\n  /* None yet. */\n}',
  `{\n  "hooks": {\n    // Loud.\n    "Stop": [${THEIRS}] // Keep.\n  },\n  "model": "opus"\n}\n`,
  `{"hooks":{"Stop":[\n  ${THEIRS}, // Keep.\n]}}`,
])('%j comes back byte for byte', (text) => {
  const installed = withHooks(claude, text);
  expect(parsed(installed).hooks.Stop.at(-1).hooks[0].command).toMatch(/^gatehouse hook claude/);
  if (text.includes('\r')) expect(installed).not.toMatch(/[^\r]\n/);
  expect(withoutHooks(claude, installed)).toBe(text);
});

test('whatever the layout, every comment and value stays', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n\t', ' /* a, ] */ ', ' // b, }\n', '\r\n');
  const tokens = `{ "a" : [ 1 ] , "hooks" : { "Stop" : [ {"command":"x"} ] , "Other" : [ ] } }`.split(' ');
  const comments = (text) => text.match(/\/\* a|\/\/ b/g);
  fc.assert(
    fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
      const text = tokens.map((token, at) => token + gaps[at]).join('');
      const installed = withHooks(claude, text);
      const removed = withoutHooks(claude, installed);
      expect(parsed(installed).hooks.Stop).toHaveLength(2);
      expect([parsed(removed), comments(removed)]).toEqual([parsed(text), comments(text)]);
    }),
    { seed: 15, numRuns: 300 },
  );
});

test("a user's handler in our group stays, and so does a time-out that they tuned", () => {
  const settings = parsed(withHooks(claude));
  settings.hooks.Stop[0].hooks[0].timeout = 5;
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
  const text = JSON.stringify(settings);
  expect(withHooks(claude, text)).toBe(text);
  expect(parsed(withoutHooks(claude, text))).toEqual({ hooks: { Stop: [parsed(THEIRS)] } });
});

test.for([
  ['{\n"a": 1\n"b": 2}', /is not valid JSON \(CommaExpected in line 3\)/],
  ['[]', /does not hold a JSON object/],
  ['{"hooks": []}', /`hooks` that is not an object/],
  ['{"hooks": {"Stop": {}}}', /`hooks.Stop` that is not a list/],
  [Buffer.from('\ufeff{}', 'utf16le'), /is not UTF-8/],
  [Buffer.from('{"name": "Zoë"}', 'latin1'), /is not UTF-8/],
] as const)('%j is refused, and no other file is written', ([text, message]) => {
  const root = tempFolder({ '.claude/settings.json': text });
  expect(() => installHooks(root, ['codex', 'claude'])).toThrow(message);
  expect(existsSync(join(root, '.codex'))).toBe(false);
});

test.skipIf(process.platform === 'win32')('settings that are a link stay one', () => {
  const root = tempFolder({ 'dotfiles.json': '{}\n', '.claude/keep': '' });
  symlinkSync('../dotfiles.json', join(root, '.claude/settings.json'));
  installHooks(root, ['claude']);
  expect(readFileSync(join(root, 'dotfiles.json'), 'utf8')).toMatch(/gatehouse hook/);
  removeHooks(root, []);
  expect(lstatSync(join(root, '.claude/settings.json')).isSymbolicLink()).toBe(true);
});

test("in a package, Copilot's hooks go to the top of the repository", () => {
  const root = join(tempFolder({ '.git/HEAD': '', 'pkg/gatehouse.yaml': '' }), 'pkg');
  const files = ['.claude/settings.json', '../.github/hooks/gatehouse.json'];
  expect(installHooks(root, ['claude', 'copilot']).map(({ file }) => file)).toEqual(files);
  expect(removeHooks(root, []).map(({ file }) => file)).toEqual(files);
});

test('by default the agents at hand are chosen', () => {
  vi.stubEnv('PATH', tempFolder());
  expect(() => installHooks(tempFolder(), [])).toThrow(/No agent was found/);
  expect(() => installHooks(tempFolder(), ['clod'])).toThrow(/Choose from claude/);
  expect(installHooks(tempFolder({ '.gemini/settings.json': '{}' }), [])).toMatchObject([
    { agent: 'gemini' },
  ]);
});

test.for(AGENTS)('removing or blunting the hooks of $name is tampering, and adding them is not', (agent) => {
  const installed = withHooks(agent);
  expect(altersHooks('', installed)).toBe(false);
  expect(altersHooks(installed, installed.replaceAll('\n', '\r\n'))).toBe(false);
  expect(altersHooks(installed, '')).toBe(true);
  expect(altersHooks(installed, installed.replace('gatehouse hook ', 'true || gatehouse hook '))).toBe(true);
});
