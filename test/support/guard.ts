import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stringify } from 'yaml';
import { changeOf } from '../../core/change/change';
import { runGuard } from '../../core/guards/run';
import { loadProject } from '../../core/settings/load';
import { detectTestCommand } from '../../core/testing/detect';
import { tempFolder, writeFiles } from './project';

/**
 * A Guard's context for a change that is in the tree. In `after`, a function edits the earlier text and `null`
 * deletes the file. The versions are held in memory, so that tables of cases need no checkpoints.
 */
export async function guardContext({
  before = {},
  after = {},
  settings = {},
  ignored = [],
  links = {},
  prefix = '',
  ...rest
} = {}) {
  const root = tempFolder({ ...before, 'gatehouse.yaml': stringify(settings) });
  const contents = new Map();
  const version = (text, type = 'file') => {
    if (text === undefined || text === null) return undefined;
    const hash = createHash('sha1').update(text).digest('hex');
    contents.set(hash, Buffer.from(text));
    return { hash, mode: 0o644, type, size: text.length };
  };
  const project = loadProject(root);
  const changes = Object.entries(after).map(([path, edit]) => {
    const text = typeof edit === 'function' ? edit(before[path]) : edit;
    if (text === before[path]) throw new Error(`The case does not change ${path}.`);
    if (text === null) rmSync(join(root, path));
    else if (!path.startsWith('../')) writeFiles(root, { [path]: text });
    return {
      path: posix.join(prefix, path),
      before: version(before[path]),
      after: version(text),
      ignored: ignored.includes(path),
    };
  });
  const signal = new AbortController().signal;
  return {
    root,
    run: 'run-1',
    stage: 'post_run',
    settings: { ...project.settings, test: project.settings.test ?? detectTestCommand(root) },
    catalogue: project.catalogue,
    place: { root, env: process.env, command: (text) => text },
    signal,
    host: {},
    change: await changeOf({
      prefix,
      files: changes,
      async versionBefore(fromTop) {
        const path = posix.relative(`/${prefix}`, `/${fromTop}`);
        return path in links ? version(links[path], 'symlink') : version(before[path]);
      },
      pathsBefore: async () =>
        Object.keys(before)
          .filter((path) => !ignored.includes(path))
          .map((path) => posix.join(prefix, path)),
      fetch: async () => {},
      content: async ({ hash }) => contents.get(hash),
    }),
    gitTampering: [],
    loop: { attempt: 1, repeats: 0, costUsd: null },
    judges: [],
    calls: { signal, onCall: async () => {}, onBackoff: async () => {} },
    ...rest,
  };
}

export async function check(id, options) {
  const context = await guardContext(options);
  return runGuard(context.catalogue.guards.get(id), context);
}
