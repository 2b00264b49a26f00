import { basename, dirname } from 'node:path';
import { isYamlName } from '../layout';
import { type Content, type Source, disk } from '../source';

/** The disk, with an editor's open files laid over it. */
export class Buffers implements Source {
  readonly texts = new Map<string, string>();

  list(folder: string): string[] {
    const open = [...this.texts.keys()]
      .filter((path) => dirname(path) === folder)
      .map((path) => basename(path));
    const unsaved = open.filter(isYamlName);
    const saved = disk.list(folder);
    return [...saved, ...unsaved.filter((name) => !saved.includes(name))];
  }

  read(path: string): Content {
    return this.texts.get(path) ?? disk.read(path);
  }
}
