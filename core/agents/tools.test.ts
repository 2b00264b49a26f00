import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { withReplacements } from './replacements';
import { toolUseIn } from './tools';

const PATCH = '*** Begin Patch\r\n*** Update File: a.js\r\n*** Move to: b c.js\r\n+x\r\n*** End Patch\r\n';
const use = (tool_name, tool_input) => toolUseIn({ tool_name, tool_input }, resolve('/p'));

test.for([
  ['Edit', { file_path: 'a.js' }, ['a.js']],
  ['write', { filePath: 'a.js', content: PATCH }, ['a.js']],
  ['Write', { path: 'a.js' }, ['a.js']],
  ['apply_patch', { command: PATCH }, ['a.js', 'b c.js']],
  ['Edit', PATCH, ['a.js', 'b c.js']],
  ['Edit', null, undefined],
  ['Bash', { command: PATCH }, undefined],
  ['mcp__files__move', { path: 'a.js' }, undefined],
] as const)('%s with %j may write %j', ([name, input, files]) => {
  expect(use(name, input)).toMatchObject({ files: files?.map((file) => resolve('/p', file)) });
});

test('reading, and starting a subagent, claim nothing', () => {
  expect(['Read', 'read_file', 'Agent'].flatMap((name) => use(name, {}) ?? [])).toEqual([]);
});

test.for([
  [{ command: 'a && b 2>&1 &> log |& c' }, false],
  [{ command: 'npm run dev & sleep 1' }, true],
  [{ command: 'nohup make' }, true],
  [{ command: 'make', run_in_background: true }, true],
  [{ command: 'make', mode: 'async' }, true],
] as const)('%j goes on after its call: %s', ([input, lingers]) => {
  expect(use('Bash', input)?.lingers).toBe(lingers);
});

test.for<[object, string | undefined]>([
  [{ file_path: 'a', old_string: 'x\né', new_string: '$&' }, '$&\r\nx\r\n'],
  [{ filePath: 'a', oldString: 'x', newString: 'y', replaceAll: true }, 'y\r\né\r\ny\r\n'],
  [
    { path: 'a', edits: [{ old_str: 'x', new_str: 'y' }, null, { old_str: 'y', new_str: 'z' }] },
    'z\r\né\r\nx\r\n',
  ],
  [{ command: '*** Begin Patch\n*** Update File: a\n@@ é\n-x\n+y\n*** End Patch\n' }, 'x\r\né\r\ny\r\n'],
  [{ file_path: 'a', old_string: 'absent', new_string: '' }, undefined],
])('the edit %j gives %j', ([input, result]) => {
  const { replacements } = use('Edit', input)!.targets![0]!;
  expect(withReplacements(Buffer.from('x\r\né\r\nx\r\n'), replacements!)?.toString()).toBe(result);
});

test("Gemini's command starts in the folder that its call gives", () => {
  expect(use('run_shell_command', { command: 'ls', dir_path: 'lib' })?.folder).toBe(resolve('/p/lib'));
});
