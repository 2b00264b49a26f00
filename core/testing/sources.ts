import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listFiles } from '../git/files';
import { isAssertion } from './output/draft';
import { isTestFile } from './paths';
import { textOf } from './targets';
import type { Failure } from './types';

const MOST_SOURCES = 200;
const DEFINITION = /\b(?:fn|func|def|function)\s+(?:\([^)]*\) )?(\w+)/;

/**
 * Points each location at a file of the project. Go names only the file, Java only the package, and a workspace's
 * runner starts from its own folder.
 */
export async function locate(root: string, failures: Failure[]): Promise<void> {
  const paths = new Set(failures.flatMap(({ locations }) => locations.map(({ file }) => file)));
  const partial = new Set([...paths].filter((path) => path.endsWith('.go') || !existsSync(join(root, path))));
  if (partial.size === 0) return;
  const files = await listFiles(root);
  const candidates = new Map(
    [...partial]
      .slice(0, MOST_SOURCES)
      .map((path) => [path, files.filter((file) => `/${file}`.endsWith(`/${path}`))]),
  );
  for (const { test, locations } of failures) {
    for (const location of locations) {
      const found = (candidates.get(location.file) ?? []).toSorted((a, b) => a.length - b.length);
      location.file =
        found.findLast((file) => test.includes(`/${posix.dirname(file)}.`)) ?? found[0] ?? location.file;
    }
  }
}

/**
 * What the lines that a failure points to say. Many runners print only a line number, so two assertions of one
 * test that fail with the same words would otherwise look like one that shifted.
 */
export function sourceIdentifier(root: string): (failure: Failure) => string {
  const cache = new Map<string, string[]>();
  function linesOf(file: string): string[] {
    if (!cache.has(file) && cache.size < MOST_SOURCES) cache.set(file, textOf(join(root, file)).split('\n'));
    return cache.get(file) ?? [];
  }
  return ({ kind, locations }) => {
    const places = locations.map(({ file, line }) => {
      const lines = linesOf(file);
      const statement = lines[line - 1]?.trim() ?? '';
      if (kind !== 'load' && (isTestFile(file) || isAssertion(statement))) return statement;
      // In the code under test, only the function counts: rewriting a line that still throws is no progress.
      return DEFINITION.exec(lines.slice(0, line).findLast((text) => DEFINITION.test(text)) ?? '')?.[1] ?? '';
    });
    // Unknown output gives the places of all its failures together, in the order that the tests ran.
    return places.sort().join('\n');
  };
}
