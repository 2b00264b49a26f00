// A `command` Cog for tests. Its script, turns.json in the given folder, lists what it does each time it is
// called; the last turn repeats. A turn may `write` files (null deletes), `run` a shell command, `say` something
// and `hang`. Each prompt is saved beside the script.
import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const folder = process.argv[2];
const turns = JSON.parse(readFileSync(join(folder, 'turns.json'), 'utf8'));
const called = readdirSync(folder).filter((name) => name.startsWith('prompt-')).length;
const { write = {}, run, say = 'Done.', hang } = turns[Math.min(called, turns.length - 1)];

const prompt = readFileSync(0);
for (const [path, text] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  if (text === null) rmSync(path);
  else writeFileSync(path, text);
}
if (run) execSync(run);
writeFileSync(join(folder, 'pid'), String(process.pid));
writeFileSync(join(folder, `prompt-${called}`), prompt);
console.log(say);
if (hang) setInterval(() => {}, 1000);
