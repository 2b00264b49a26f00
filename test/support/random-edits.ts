import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';

export const RUNS = Number(process.env.GATEHOUSE_PROPERTY_RUNS ?? 25);

// Few names, so that files, folders and links keep taking each other's places. They sort around the slash.
const path = fc
  .array(fc.constantFrom('a', 'a.b', 'a0', 'é', '-'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'sneak', 'remove', 'folder', 'link', 'mode', 'move'),
  path,
  other: path,
  text: fc.constantFrom('1', '2', '3\r\n', ''),
  mode: fc.constantFrom(0o700, 0o755, 0o775),
});
export const round = fc.array(edit, { minLength: 1, maxLength: 10 });

export function perform(root, { kind, path: name, other, text, mode }) {
  const file = join(root, name);
  const actions = {
    write: () => writeFileSync(file, text),
    sneak() {
      const { atime, mtime } = statSync(file);
      writeFileSync(file, text);
      utimesSync(file, atime, mtime);
    },
    remove: () => rmSync(file, { recursive: true }),
    folder: () => mkdirSync(file),
    link: () => symlinkSync(other, file),
    mode: () => chmodSync(file, mode),
    move: () => renameSync(join(root, other), file),
  };
  try {
    mkdirSync(dirname(file), { recursive: true });
    actions[kind]();
  } catch {
    // Many random edits are impossible, such as a file under a file.
  }
}
