import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { loadCatalogue } from './catalogue';
import { jsonLines } from '../../test/support/cli';
import { tempFolder } from '../../test/support/project';

const cases = jsonLines(readFileSync(join(__dirname, '../../test/cases/specs.jsonl'), 'utf8'));

test.for(cases)('$name', ({ files, expect: verdict, at }) => {
  const folder = tempFolder(files);
  const errors = loadCatalogue(folder).diagnostics.filter(({ severity }) => severity === 'error');
  if (verdict === 'accept') return expect(errors).toEqual([]);
  // Each case has one fault, so any error elsewhere is a cascade.
  expect(errors).not.toEqual([]);
  for (const error of errors) {
    expect(error.file, error.message).toBe(relative('.', join(folder, at.file)).replaceAll('\\', '/'));
    if (at.line) expect(error.line, error.message).toBe(at.line);
  }
});
