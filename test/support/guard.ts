import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { runGuard } from '../../core/guards/run';
import { loadProject } from '../../core/settings/load';
import { tempFolder, writeFiles } from './project';

/**
 * A Guard's context for a change that is in the tree. In `after`, a function edits the earlier text and `null`
 * deletes the file. The versions are held in memory, so that tables of cases need no checkpoints.
 */
export function guardContext({ before = {}, after = {}, settings = {}, ignored = [], ...rest } = {}) {
  const root = tempFolder({ ...before, 'gatehouse.yaml': stringify(settings) });
  const contents = new Map();
  const version = (text) => {
    if (text === undefined || text === null) return undefined;
    const hash = createHash('sha1').update(text).digest('hex');
    contents.set(hash, Buffer.from(text));
    return { hash, mode: 0o644, type: 'file' };
  };
  const project = loadProject(root);
  const changes = Object.entries(after).map(([path, edit]) => {
    const text = typeof edit === 'function' ? edit(before[path]) : edit;
    if (text === before[path]) throw new Error(`The case does not change ${path}.`);
    if (text === null) rmSync(join(root, path));
    else writeFiles(root, { [path]: text });
    return { path, before: version(before[path]), after: version(text), ignored: ignored.includes(path) };
  });
  const signal = new AbortController().signal;
  return {
    root,
    run: 'run-1',
    stage: 'post_run',
    settings: project.settings,
    catalogue: project.catalogue,
    env: process.env,
    signal,
    host: {},
    workspace: { fetch: async () => {}, content: async ({ hash }) => contents.get(hash) },
    change: { changes, described: [], summary: '' },
    gitTampering: [],
    loop: { attempt: 1, repeats: 0, costUsd: null },
    judges: [],
    calls: { signal, onCall: async () => {}, onBackoff: async () => {} },
    ...rest,
  };
}

export function check(id, options) {
  const context = guardContext(options);
  return runGuard(context.catalogue.guards.get(id), context);
}
