import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadProject } from '../core/settings/load';
import { generatedFiles } from '../scripts/reference/pages';
import { tempFolder } from './support/project';

const PAGES = [...readdirSync('.'), ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);

/** Where an example would be saved, going by its keys. Steps of a CI workflow are no file of ours. */
function pathOf(text) {
  const { id, ...fields } = parse(text);
  if ('steps' in fields || 'jobs' in fields) return undefined;
  if (id === undefined) return 'gatehouse.yaml';
  const folder =
    'when' in fields ? 'gates' : 'check' in fields ? 'guards' : 'retain_for' in fields ? 'tracks' : 'ops';
  return `specs/${folder}/${id}.yaml`;
}

const examples = PAGES.flatMap((page) =>
  [...readFileSync(page, 'utf8').matchAll(/^ *```ya?ml\r?\n([^]*?)^ *```/gm)].map(([, text]) => ({
    page,
    text,
    path: pathOf(text),
  })),
).filter(({ path }) => path);

test('the docs have examples of specs and of settings', () => {
  expect(examples.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['gatehouse.yaml', 'specs/gates/coverage-review.yaml']),
  );
});

test.for(examples)('the example of $path in $page has no problems', ({ page, path, text }) => {
  // An example may rely on the specs of any page, and first on those of its own.
  const specs = [...examples, ...examples.filter((each) => each.page === page)].filter(
    (each) => each.path !== 'gatehouse.yaml',
  );
  const root = tempFolder({
    ...Object.fromEntries(specs.map((each) => [each.path, each.text])),
    [path]: text,
  });
  expect(loadProject(root).diagnostics.filter(({ file }) => file === path)).toEqual([]);
});

test.for(Object.entries(generatedFiles()))(
  '%s is up to date (npx tsx scripts/reference/write.ts)',
  ([path, text]) => {
    expect(readFileSync(path, 'utf8')).toBe(text);
  },
);

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.for(PAGES)('every link in %s leads somewhere', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the map of the architecture lists the folders of core, and no others', () => {
  const listed = readFileSync('docs/architecture.md', 'utf8').match(/(?<=`core\/)[\w-]+(?=`)/g);
  const folders = readdirSync('core', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(new Set(listed)).toEqual(new Set(folders.map(({ name }) => name)));
});
