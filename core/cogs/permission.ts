import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { textAt } from '../json';

const PATH_FIELDS = ['path', 'file_path', 'filePath', 'filepath', 'absolute_path', 'dir_path'];

/** Every path that a tool call says it will touch. */
export function pathsOf({ locations, content, rawInput }: ToolCallUpdate): string[] {
  const paths = [...(locations ?? []), ...(content ?? [])].map((entry) => textAt(entry, 'path'));
  return [...new Set([...paths, ...PATH_FIELDS.map((field) => textAt(rawInput, field))])].filter(Boolean);
}

/** With nobody there to ask: reads and edits, of named files that are all inside the workspace. */
export function allowedUnattended(call: ToolCallUpdate, root: string): boolean {
  const paths = pathsOf(call);
  const harmless = call.kind === 'read' || call.kind === 'search' || call.kind === 'edit';
  return harmless && paths.length > 0 && paths.every((path) => isInside(root, path));
}

function isInside(root: string, path: string): boolean {
  // After a link, `..` leads somewhere else than its spelling says.
  if (path.startsWith('~') || path.split(/[\\/]/).includes('..')) return false;
  try {
    const within = relative(realpathSync.native(root), realTarget(resolve(root, path)));
    return !isAbsolute(within) && !within.split(sep).some((name) => name === '..' || /^\.git$/i.test(name));
  } catch {
    // A link that leads nowhere, or a path that the system rejects.
    return false;
  }
}

/** Where a file is or would be made, with links followed. */
function realTarget(path: string): string {
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  return exists ? realpathSync.native(path) : join(realTarget(dirname(path)), basename(path));
}
