// A repository with files of 4 KB, 100 to a folder, packed as a clone is.
import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gitIn } from './checkpoint-peers';

export const pathOf = (file) => `p${Math.floor(file / 5000)}/m${Math.floor(file / 100)}/f${file}.ts`;

export async function makeRepository(root, size) {
  const commit = [`commit refs/heads/main\ncommitter b <b@example.com> 0 +0000\ndata 0\n`];
  const git = gitIn(root);
  mkdirSync(root);
  await git('init -q -b main');
  for (let start = 0; start < size; start += 50_000) {
    const parts = [...commit, start > 0 ? 'from refs/heads/main^0\n' : ''];
    for (let file = start; file < Math.min(size, start + 50_000); file++) {
      const text = `export const value${file} = ${(file * 2654435761) % 1e9};\n`.repeat(200).slice(0, 4096);
      parts.push(`M 644 inline ${pathOf(file)}\ndata 4096\n${text}\n`);
    }
    await git('fast-import --quiet --depth=0', parts.join(''));
  }
  await git('reset -q --hard');
  // An index as new as its files would make every tool read them again.
  await sleep(2500);
  await git('status --porcelain');
}
