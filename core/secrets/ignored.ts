// What git ignores is never shown to a model, but a test can print a value from it.
import { join } from 'node:path';
import { listIgnored } from '../git/listings';
import { isToolFolder } from '../git/installed';
import { entriesIn, existsIn, nameOf } from '../git/names';
import { reachedAt } from '../places';
import { textOf } from './files';
import { namedIn, unnamedIn } from './known';
import { isPlaceholder, looksOdd } from './looks';

/** For all files together. The smallest are read first. */
const MOST_BYTES = 1 << 20;
const MOST_FILES = 2000;
const MOST_VALUES = 1000;
/** An ignored folder with more entries holds data or a build. */
const MOST_ENTRIES = 50;
const CODE = /\.(?:[cm]?[jt]sx?|map|py|rb|php|go|java|kt|cs|rs|cc?|cpp|h)$/;
const NAMES_A_SECRET = /key|token|secret|pass|cred|auth|conf|settings|env/i;

async function ignoredFiles(root: string): Promise<string[]> {
  return (await listIgnored(root, ':/')).flatMap((path) => {
    if (!path.endsWith('/')) return path;
    const folder = path.slice(0, -1);
    const entries = isToolFolder(nameOf(folder), existsIn(root, folder)) ? [] : entriesIn(root, folder);
    return entries.length > MOST_ENTRIES ? [] : entries.map(({ name }) => path + name);
  });
}

function valuesIn(path: string, text: string): string[] {
  const values = namedIn(path, text).map(({ value }) => value);
  const alone = /^\s*(\S+)\s*$/.exec(text)?.slice(1) ?? [];
  if (NAMES_A_SECRET.test(path)) values.push(...unnamedIn(text).slice(0, MOST_VALUES), ...alone);
  // Built code repeats the source, whose names and expressions a Cog must see.
  const isString = (value: string) => ['"', "'", '`'].some((quote) => text.includes(quote + value + quote));
  return CODE.test(path) ? values.slice(0, MOST_VALUES).filter(isString) : values;
}

/** The secrets in the repository's small ignored files. Those may be code, so a plain word does not count. */
export async function ignoredSecrets(root: string): Promise<string[]> {
  const all = await ignoredFiles(root);
  const likeliest = new Set([...all.filter((path) => NAMES_A_SECRET.test(nameOf(path))), ...all]);
  const files = [...likeliest].slice(0, MOST_FILES).map((path) => ({
    path,
    size: reachedAt(join(root, path))?.size ?? 0,
  }));
  let values: string[] = [];
  let bytes = 0;
  for (const { path, size } of files.sort((a, b) => a.size - b.size)) {
    if ((bytes += size) > MOST_BYTES) break;
    const text = textOf(join(root, path));
    if (!text.includes('\0')) values = values.concat(valuesIn(path, text));
  }
  return values
    .filter((value) => value.length >= 8 && looksOdd(value) && !isPlaceholder(value))
    .slice(0, MOST_VALUES);
}
