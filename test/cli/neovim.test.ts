import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI } from '../support/built';
import { project, tempFolder } from '../support/project';
import { GUARD, when } from '../support/specs';

const SESSION = `
local seen = {}
local function await(what, met) assert(vim.wait(30000, met, 20), 'gave up waiting for ' .. what) end
local function codes() return table.concat(vim.tbl_map(function(d) return d.code end, vim.diagnostic.get()), ' ') end

vim.cmd.edit('specs/gates/g.yaml')
await('a diagnostic', function() return codes() == 'unknown-signal' end)
local found = vim.diagnostic.get(0)[1]
seen.word = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local at = vim.lsp.util.make_position_params(0, 'utf-16')
local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', at, 30000))
seen.offered = answer.result.items[2].label
vim.lsp.buf.code_action({ apply = true })
await('the quick fix', function() return codes() == '' end)

vim.fn.search('size')
vim.lsp.buf.rename('bulk')
await('the rename', function() return vim.uv.fs_stat('specs/guards/bulk.yaml') ~= nil end)
vim.cmd.wall()
vim.fn.writefile({ 'id: [' }, 'specs/gates/new.yaml')
await('an unopened file', function() return codes() == 'yaml-syntax' end)

vim.fn.search('loop-guard')
vim.lsp.buf.definition()
await('the definition', function() return vim.fn.expand('%:t') == 'loop-guard.yaml' end)
seen.builtIn = vim.fn.getline(1)
io.stdout:write(vim.json.encode(seen))
`;

test('works in Neovim, set up as the docs say', async ({ skip }) => {
  const { stdout: version } = await execa('nvim', ['--version'], { reject: false });
  skip(!/^NVIM v(?:0\.[1-9]\d|[1-9])/.test(version), 'needs Neovim 0.10 or later');
  const gate = when('rsky').replace('[size]', '[size, loop-guard] # 🚦');
  const { root, read, home } = project({ 'specs/gates/g.yaml': gate, 'specs/guards/size.yaml': GUARD });
  const setUp = /```lua\n([^]*?)```/.exec(readFileSync('docs/language-server.md', 'utf8'))[1];
  const scripts = tempFolder({
    'init.lua': setUp.replace("{ 'gatehouse',", () => `{ [[${process.execPath}]], [[${CLI}]],`),
    'session.lua': SESSION,
  });
  const args = [
    '--headless',
    '-n',
    '-i',
    'NONE',
    '-u',
    join(scripts, 'init.lua'),
    '-l',
    join(scripts, 'session.lua'),
  ];
  const { stdout } = await execa('nvim', args, {
    cwd: root,
    input: '',
    env: { XDG_STATE_HOME: home, XDG_CACHE_HOME: home },
  });
  expect(JSON.parse(stdout)).toEqual({ word: 'rsky', offered: 'risky', builtIn: 'id: loop-guard' });
  expect(read('specs/gates/g.yaml')).toBe(gate.replace('rsky', 'risky').replace('size', 'bulk'));
  expect(read('specs/guards/bulk.yaml')).toBe(GUARD.replace('id: size', 'id: bulk'));
});
