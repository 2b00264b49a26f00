import { readBuiltInFiles } from './built-in-files';
import type { SpecFile } from './file';
import type { Kind } from './layout';

/** The scheme of a built-in spec's URI, as in `gatehouse-builtin:/gates/release-approval.yaml`. */
export const BUILT_IN_SCHEME = 'gatehouse-builtin';

let files: SpecFile[] | undefined;

/** Each one's `path` is relative to the built-in catalogue. */
export function builtInFiles(): SpecFile[] {
  return (files ??= readBuiltInFiles());
}

export function builtIn<K extends Kind>(kind: K, id: string): SpecFile<K> | undefined {
  return builtInFiles().find((file) => file.kind === kind && file.id === id) as SpecFile<K> | undefined;
}
