import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { runGuard } from '../../core/guards/run';
import { loadProject } from '../../core/settings/load';
import { detectTestCommand } from '../../core/testing/detect';
import { changeInMemory } from './change';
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
  const project = loadProject(root);
  const changes = Object.entries(after).map(([path, edit]) => {
    const text = typeof edit === 'function' ? edit(before[path]) : edit;
    if (text === before[path]) throw new Error(`The case does not change ${path}.`);
    if (text === null) rmSync(join(root, path));
    else if (!path.startsWith('../')) writeFiles(root, { [path]: text });
    return [path, text];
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
    change: await changeInMemory({ before, after: Object.fromEntries(changes), ignored, links, prefix }),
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
