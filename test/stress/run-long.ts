// Memory, open files and the store over one long run, on Linux: `tsx test/stress/run-long.ts [ATTEMPTS]`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { printTable } from '../bench/measure';
import { startModelServer } from '../support/model-server';
import { reply, RIGHT, runProject, start } from './run-project';

async function main(attempts = 500) {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-long-'));
  const rows = [];
  let since = performance.now();
  const server = await startModelServer(({ index }) => {
    const attempt = index + 1;
    if (attempt % (attempts / 5) === 0) {
      rows.push({
        Attempt: attempt,
        'Memory (MiB)':
          Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${running.child.pid}/status`, 'utf8'))![1]) / 1024,
        'Open files': readdirSync(`/proc/${running.child.pid}/fd`).length,
        'State folder (MiB)':
          parseInt(execFileSync('du', ['-sk', join(folder, 'home')], { encoding: 'utf8' })) / 1024,
        'ms an attempt': (performance.now() - since) / (attempts / 5),
      });
      since = performance.now();
    }
    return reply(attempt === attempts ? RIGHT : 1000 + attempt);
  });
  const cogs = [{ id: 'm', api: 'openai-chat', base_url: server.url, model: 'scripted' }];
  const { root } = runProject(folder, { cogs, limits: { attempts } });
  const running = start(root, 'run');
  const { events } = await running.ended;
  await server.close();
  rmSync(folder, { recursive: true });
  assert.equal(events.at(-1).outcome, 'resolved');
  printTable(`A run of ${attempts} attempts`, rows);
}

void main(...process.argv.slice(2).map(Number));
