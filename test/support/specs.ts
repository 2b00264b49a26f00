import { basename, dirname, join, resolve } from 'node:path';
import { checkFile } from '../../core/spec/check';
import { SpecFolder } from '../../core/spec/folder';
import { placeOf } from '../../core/spec/layout';
import { readSpec } from '../../core/spec/read';

export const GUARD = `id: size
name: Size
extends: default
category: algorithmic
stages: [post_run]
check: The change is small.
signals:
  - name: lines
    type: number
    description: How many lines.
  - name: risky
  - name: band
    type: string
`;

/** A Gate `gates/g.yaml` that lists the Guard `size`. */
export const gate = (rest) => `id: g\nname: G\nguards: [size]\n${rest}\n`;
export const when = (condition) => gate(`when: ${condition}\nthen: stop`);

/** A catalogue in memory, with the Guard `size`. */
export function catalogue(files) {
  const root = resolve('/catalogue');
  const all = Object.entries<string>({ 'guards/size.yaml': GUARD, ...files });
  const texts = new Map(all.map(([path, text]) => [join(root, path), text]));
  const folder = new SpecFolder(root, {
    list: (at) =>
      [...texts.keys()].filter((path) => join(dirname(path)) === join(at)).map((path) => basename(path)),
    read: (path) => texts.get(path),
  });
  folder.files();
  const file = (name) => {
    const path = join(root, name);
    const place = placeOf(path);
    return place ? folder.file(place.kind, basename(path)) : readSpec('settings', path, texts.get(path));
  };
  return { folder, file, problems: (name) => checkFile(file(name), folder) };
}

export function applyEdits(text, edits) {
  const backwards = edits.toSorted((a, b) => b.start - a.start);
  return backwards.reduce(
    (result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end),
    text,
  );
}

/** Takes the `$0` that marks the cursor out of a text. */
export function withCursor(marked) {
  return { text: marked.replace('$0', ''), offset: marked.indexOf('$0') };
}
