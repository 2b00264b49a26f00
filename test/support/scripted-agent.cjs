// A `command` Cog for tests. Its script, turns.json in the given folder, lists what it does each time it is
// called; the last turn repeats. A turn may `write` files (null deletes), `run` a shell command, `say` something
// and `hang`. Each prompt is saved beside the script.
const { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const paths = require('node:path');

const folder = process.argv[2];
const turns = JSON.parse(readFileSync(paths.join(folder, 'turns.json'), 'utf8'));
const called = readdirSync(folder).filter((name) => name.startsWith('prompt-')).length;
const { write = {}, run, say = 'Done.', hang } = turns[Math.min(called, turns.length - 1)];

const prompt = readFileSync(0);
for (const [path, text] of Object.entries(write)) {
  mkdirSync(paths.dirname(path), { recursive: true });
  if (text === null) rmSync(path);
  else writeFileSync(path, text);
}
if (run) require('node:child_process').execSync(run);
writeFileSync(paths.join(folder, 'pid'), String(process.pid));
writeFileSync(paths.join(folder, `prompt-${called}`), prompt);
writeFileSync(1, `${say}\n`);
if (hang) setInterval(() => {}, 1000);
