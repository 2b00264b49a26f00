import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI } from '../support/built';
import { tempFolder } from '../support/project';

/** Each `$` line of the page's console blocks, with the lines shown under it. */
const steps = [...readFileSync('docs/tutorial.md', 'utf8').matchAll(/^```console\r?\n([^]*?)^```/gm)]
  .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
  .map((step) => step.trim().split(/\r?\n/));

/** `…` stands for anything, and `RUN` for a run's id. */
function patternOf(lines) {
  const parts = lines.flatMap((line) => line.split('…')).map((part) => part.trim());
  const literal = (part) => part.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(parts.filter(Boolean).map(literal).join('[^]*').replace('RUN', '(?<run>[0-9a-f]{10})'));
}

test.skipIf(process.platform === 'win32')('the tutorial works as written, in a POSIX shell', async () => {
  const home = tempFolder({
    '.gitconfig': '[user]\nname = Reader\nemail = reader@example.com\n',
    'bin/gatehouse': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  chmodSync(join(home, 'bin/gatehouse'), 0o755);
  const env = { HOME: home, PATH: [join(home, 'bin'), process.env.PATH].join(delimiter) };
  let cwd = join(home, 'clone');
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  let run;

  for (const [command, ...shown] of steps) {
    const script = `trap 'pwd > ~/cwd' EXIT\n${command.replace('RUN', run)}`;
    const options = { cwd, env, extendEnv: false, input: '', all: true, reject: false };
    const { exitCode, all } = await execa('sh', ['-c', script], options);
    expect({ command, exitCode, all }).toEqual({
      command,
      exitCode: Number(/# exit (\d)$/.exec(command)?.[1] ?? 0),
      all: expect.stringMatching(patternOf(shown)),
    });
    run = patternOf(shown).exec(all).groups?.run ?? run;
    cwd = readFileSync(join(home, 'cwd'), 'utf8').trim();
  }
  expect(readFileSync(join(cwd, 'cart.js'), 'utf8')).toContain('amount >= 5000');
});
