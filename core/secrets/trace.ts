// A test can print a secret from the source without the name that marks it as one. This finds that source.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../git/command';
import { looksRandom } from './looks';
import type { SourceFile } from './mask';

const MOST_WORDS = 50;
const MOST_FILES = 20;
const MAX_BYTES = 1024 * 1024;
/** Not a part of a path, nor an address in memory. */
const WORD = /(?<![\w/\\.-])(?!0x)[\w-]{10,200}/g;

/** The project's files that hold one of the random-looking words of a text. */
export async function filesEchoedIn(root: string, text: string): Promise<SourceFile[]> {
  const words = [...new Set(text.match(WORD))].filter(looksRandom).slice(0, MOST_WORDS);
  if (words.length === 0) return [];
  const search = ['grep', '--no-index', '--exclude-standard', '--no-color', '-IlzF', '-f', '-'];
  // Git fails when it finds nothing.
  const found = await runGit(search, { cwd: root, input: words.join('\n') }).catch(() => '');
  return String(found)
    .split('\0')
    .filter(
      (path) => path && (statSync(join(root, path), { throwIfNoEntry: false })?.size ?? Infinity) < MAX_BYTES,
    )
    .slice(0, MOST_FILES)
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
}
