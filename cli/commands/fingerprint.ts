import { createReadStream } from 'node:fs';
import { resolve, win32 } from 'node:path';
import type { Command } from 'commander';
import { projectRoot } from '../../core/spec/root';
import { OutputReader } from '../../core/testing/read';
import type { TestReading } from '../../core/testing/types';
import { colour, plain, print, printJson } from '../output';
import { unreadable } from '../read-input';

const FAILURES_SHOWN = 20;

export function register(program: Command): void {
  program
    .command('fingerprint')
    .description(
      'say what failed in saved test output, with a fingerprint that is equal for the same failure',
    )
    .argument('<file...>', 'test output or a JUnit XML report; - reads stdin')
    .option('--root <dir>', "the project's root when the tests ran (default: this project's)")
    .option('--json', 'print one JSON object for each file')
    .addHelpText(
      'after',
      `
Examples:
  gatehouse fingerprint before.log after.log
  npm test 2>&1 | gatehouse fingerprint -
  gatehouse fingerprint --root /builds/shop --json ci.log`,
    )
    .action(async (files: string[], options: { root?: string; json?: boolean }) => {
      const given = options.root ?? projectRoot(process.cwd());
      // The output may come from another machine, so an absolute root is taken as written.
      const root = win32.isAbsolute(given) ? given : resolve(given);
      for (const file of files) {
        const { fingerprint, runner, failures, counts, complete } = await read(file, root);
        if (options.json) printJson({ file, fingerprint, runner, failures, counts, complete });
        else show(file, { fingerprint, runner, failures });
      }
    });
}

async function read(file: string, root: string): Promise<TestReading> {
  const reader = new OutputReader([root]);
  const stream = file === '-' ? process.stdin.setEncoding('utf8') : createReadStream(file, 'utf8');
  let isFirst = true;
  try {
    for await (const chunk of stream as AsyncIterable<string>) {
      if (isFirst && /^\ufffd{2}[^]?\0/.test(chunk))
        throw new Error('it is saved as UTF-16. Save it as UTF-8');
      isFirst = false;
      reader.push(chunk);
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  return reader.finish();
}

function show(
  file: string,
  { fingerprint, runner, failures }: Pick<TestReading, 'fingerprint' | 'runner' | 'failures'>,
) {
  const count = failures.length === 1 ? '1 failure' : `${failures.length || 'no'} failures`;
  print(`${colour.bold(fingerprint)}  ${plain(file)}  ${colour.dim(`${runner}, ${count}`)}`);
  for (const { test, assertion } of failures.slice(0, FAILURES_SHOWN)) {
    print(`  ${plain(test)}  ${colour.dim(plain(assertion.split('\n', 1)[0] ?? ''))}`);
  }
  if (failures.length > FAILURES_SHOWN)
    print(`  and ${failures.length - FAILURES_SHOWN} more; --json lists them all`);
}
