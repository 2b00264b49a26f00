// Whether the packages at hand are those that a manifest asks for.
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { namesIn, textIn } from '../disk';
import { upFrom } from '../places';

const BOUND = /(?:^|[,\]])([~^>=]*) ?v?(\d+(?:\.\d+)*)(?=$|[, ])/;

const numbersOf = (version: string) => version.split('.').map((part) => parseInt(part));

/** Whether a version is plainly not what is wanted: below its lower bound, or outside its pin or its major version. */
export function misses(version: string, wanted: string): boolean {
  const [, operator, bound] = (!/[|;]| - /.test(wanted) && BOUND.exec(wanted)) || [];
  if (operator === undefined || bound === undefined) return false;
  const [have, want] = [numbersOf(version), numbersOf(bound)];
  const at = want.findIndex((number, index) => number !== (have[index] ?? 0));
  if (at < 0) return false;
  return (have[at] ?? 0) < (want[at] ?? 0) || /^=*$/.test(operator) || (at === 0 && /[~^]/.test(operator));
}

export function nodeVersionOf(name: string, manifest: string): string | undefined {
  const texts = upFrom(dirname(manifest)).map((folder) =>
    textIn(join(folder, 'node_modules', name, 'package.json')),
  );
  return (parse(texts.find(Boolean) ?? '') as { version?: string } | undefined)?.version;
}

export function pythonVersionOf(name: string, sites: string[]): string | undefined {
  const start = `${name.replaceAll('-', '_')}-`;
  const record = sites
    .flatMap(namesIn)
    .find((each) => each.endsWith('.dist-info') && each.toLowerCase().startsWith(start));
  return record?.slice(start.length, -'.dist-info'.length);
}
