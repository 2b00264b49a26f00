// Working state that a run needs in order to resume. It is not redacted, is shown nowhere, and is dropped as soon
// as the run can no longer be resumed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathsOf, unlessMissing, type RunPaths } from './paths';

export function keptFile(paths: RunPaths, name: string): string {
  return join(paths.kept, `${encodeURIComponent(name)}.json`);
}

export function readKept<Value>(root: string, run: string, name: string): Value | undefined {
  const text = unlessMissing(() => readFileSync(keptFile(pathsOf(root, run), name), 'utf8'));
  return text === undefined ? undefined : (JSON.parse(text) as { value?: Value }).value;
}
