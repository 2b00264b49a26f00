// A process that snapshots, restores and writes until it is killed: `ROOT A B [STEP]`. With STEP, it kills itself
// just before that call of those that change the disk.
import fs from 'node:fs';
import { openWorkspace } from '../../core/workspace/workspace';

const [root, a, b, step] = process.argv.slice(2);
const CHANGING = [
  'chmod',
  'link',
  'mkdir',
  'rename',
  'rm',
  'rmdir',
  'symlink',
  'unlink',
  'utimes',
  'writeFile',
];

let left = Number(step ?? Infinity);
for (const name of CHANGING) {
  const original = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    if (left-- === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}

async function main() {
  const workspace = await openWorkspace(root);
  console.log('ready');
  for (;;) {
    await workspace.restore(b);
    await workspace.restore(a);
    await workspace.write(
      ['f0', 'f1', 'written/new'].map((path) => ({
        path,
        bytes: path === 'f1' ? null : Buffer.from('written'),
        expected: fs.existsSync(`${root}/${path}`) ? fs.readFileSync(`${root}/${path}`) : null,
      })),
      'a patch',
    );
    await workspace.snapshot();
    await workspace.prune({ all: true });
  }
}

void main();
