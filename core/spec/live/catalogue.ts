import { basename } from 'node:path';
import { checkFile } from '../check';
import type { Problem, SpecFile } from '../file';
import { SpecFolder } from '../folder';
import { ALL_KINDS, type Kind, placeOf } from '../layout';
import { readSpec } from '../read';
import type { Background } from './background';
import type { Buffers } from './buffers';
import { Dependents } from './dependents';

export interface Surroundings {
  buffers: Buffers;
  background: Background;
  /** Called each time a file is checked, and with no problems when one is gone. */
  report(this: void, file: SpecFile, problems: Problem[]): void;
}

/** One catalogue whose problems are kept up to date, with those of the `gatehouse.yaml` files that use it. */
export class LiveCatalogue {
  readonly folder: SpecFolder;
  readonly settings = new Map<string, SpecFile<'settings'>>();
  readonly #dependents = new Dependents();
  readonly #stale = new Set<string>();
  #isClosed = false;

  constructor(
    path: string,
    private readonly around: Surroundings,
  ) {
    this.folder = new SpecFolder(path, around.buffers);
  }

  fileAt(path: string): SpecFile | undefined {
    const place = this.settings.has(path) ? undefined : placeOf(path);
    return place ? this.folder.file(place.kind, basename(path)) : this.settings.get(path);
  }

  files(): SpecFile[] {
    return [...this.folder.files(), ...this.settings.values()];
  }

  /** Reads every file, and only then checks them, since advice draws on all of them. */
  *index(): Generator<void> {
    const paths: string[] = [];
    for (const kind of ALL_KINDS) {
      for (const name of this.folder.names(kind)) {
        if (this.#isClosed) return;
        paths.push(this.folder.file(kind, name)?.path ?? '');
        yield;
      }
    }
    this.#invalidate([...paths, ...this.settings.keys()]);
  }

  /** Reads one file again. An open one is always checked at once: its editor expects an answer to each version. */
  reread(kind: Kind, name: string): void {
    const path = this.folder.pathOf(kind, name);
    const isOpen = this.around.buffers.texts.has(path);
    const [before, content] = [this.folder.peek(kind, name), this.around.buffers.read(path)];
    const file = content !== '' && before?.text === content ? before : readSpec(kind, path, content, isOpen);
    this.folder.put(file);
    this.#check(file);
    this.#invalidate(this.#dependents.affectedBy(before, file));
  }

  /** Catches up with the disk for one kind: files that came or went, and the `changed` ones (by default, all). */
  *sync(kind: Kind, changed?: ReadonlySet<string>): Generator<void> {
    if (this.#isClosed) return;
    const present = new Set(this.around.buffers.list(this.folder.pathOf(kind, '')));
    for (const name of this.folder.names(kind)) {
      if (present.has(name)) continue;
      const before = this.folder.peek(kind, name);
      this.folder.remove(kind, name);
      if (before) this.#withdraw(before);
      this.#invalidate(this.#dependents.affectedBy(before, undefined));
    }
    for (const name of present) {
      if (this.#isClosed) return;
      if (changed?.has(name) === false && this.folder.hasFile(kind, name)) continue;
      this.reread(kind, name);
      yield;
    }
  }

  putSettings(file: SpecFile<'settings'>): void {
    this.settings.set(file.path, file);
    this.#check(file);
  }

  removeSettings(path: string): void {
    const file = this.settings.get(path);
    this.settings.delete(path);
    if (file) this.#withdraw(file);
  }

  close(): void {
    this.#isClosed = true;
    this.#stale.clear();
    for (const file of [...this.folder.filesRead(), ...this.settings.values()]) this.#withdraw(file);
  }

  #withdraw(file: SpecFile): void {
    this.#dependents.forget(file.path);
    this.around.report(file, []);
  }

  #check(file: SpecFile): void {
    this.#stale.delete(file.path);
    this.around.report(
      file,
      this.#dependents.track(file.path, this.folder, (lookup) => checkFile(file, lookup)),
    );
  }

  #invalidate(paths: Iterable<string>): void {
    const wasIdle = this.#stale.size === 0;
    const open: string[] = [];
    for (const path of paths) {
      if (this.around.buffers.texts.has(path)) open.push(path);
      else this.#stale.add(path);
    }
    for (const path of new Set(open)) this.#checkAt(path);
    if (wasIdle && this.#stale.size > 0) this.around.background.add(this.#checkStale());
  }

  #checkAt(path: string): void {
    this.#stale.delete(path);
    const file = this.fileAt(path);
    if (file) this.#check(file);
  }

  *#checkStale(): Generator<void> {
    for (const path of this.#stale) yield this.#checkAt(path);
  }
}
