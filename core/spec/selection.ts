import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Fault } from '../faults';
import { SETTINGS_FILE, settingsPathIn, isSettings, MISNAMED_SETTINGS } from './root';
import { holdsSpecs, walk } from './discover';
import type { SpecFile } from './file';
import { SpecFolder } from './folder';
import { ALL_KINDS, KINDS, type Kind, kindOfFolder, placeOf } from './layout';
import { readSpec, catalogueFolderOf } from './read';
import { disk } from './source';

export interface Selected {
  file: SpecFile;
  folder: SpecFolder;
}

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** The files that `gatehouse check` is asked about, each once, with the catalogue that it is checked against. */
export class Selection {
  readonly #folders = new Map<string, SpecFolder>();

  readonly #wanted = new Map<string, Selected>();

  /** A file, a catalogue, one of a catalogue's folders, or a tree to look for catalogues in. */
  addPath(given: string): void {
    const path = resolve(given);
    if (!existsSync(path)) throw new Fault(`${given} does not exist.`);
    if (!isFolder(path)) return this.#addFile(path, given);
    const kind = kindOfFolder(basename(path));
    if (ALL_KINDS.some((each) => isFolder(join(path, KINDS[each].folder)))) {
      this.#addCatalogue(path);
      if (existsSync(settingsPathIn(path))) this.#addProject(path);
    } else if (kind && (kind === 'gate' || kind === 'guard' || holdsSpecs(dirname(path), disk))) {
      this.#addCatalogue(dirname(path), [kind]);
    } else {
      this.addTree(path);
    }
  }

  addTree(top: string): void {
    for (const { folder, hasSettings, mayBeCatalogue } of walk(top)) {
      if (hasSettings) this.#addProject(folder);
      if (mayBeCatalogue && holdsSpecs(folder, disk)) this.#addCatalogue(folder);
    }
  }

  /** Sorted by path. Whole catalogues are read first, so that advice can draw on files that were not asked about. */
  read(): Selected[] {
    for (const folder of this.#folders.values()) folder.files();
    return [...this.#wanted.keys()].sort().flatMap((path) => this.#wanted.get(path) ?? []);
  }

  #addFile(path: string, given: string): void {
    const place = placeOf(path);
    if (isSettings(path)) this.#addSettings(path);
    else if (place) this.#want(this.#folder(place.folder), place.kind, basename(path));
    else
      throw new Fault(
        `${given} is neither ${SETTINGS_FILE} nor a YAML file in a folder such as gates/ or guards/.`,
      );
  }

  #addProject(root: string): void {
    this.#addCatalogue(this.#addSettings(settingsPathIn(root)).path);
    const misnamed = join(root, MISNAMED_SETTINGS);
    if (existsSync(misnamed)) this.#addSettings(misnamed);
  }

  #addSettings(path: string): SpecFolder {
    const file = readSpec('settings', path, disk.read(path));
    const folder = this.#folder(catalogueFolderOf(file));
    this.#wanted.set(path, { file, folder });
    return folder;
  }

  #addCatalogue(path: string, kinds: Kind[] = ALL_KINDS): void {
    const folder = this.#folder(path);
    for (const kind of kinds) for (const name of folder.names(kind)) this.#want(folder, kind, name);
  }

  #want(folder: SpecFolder, kind: Kind, name: string): void {
    const path = folder.pathOf(kind, name);
    const file = folder.file(kind, name) ?? readSpec(kind, path, disk.read(path));
    this.#wanted.set(path, { file, folder });
  }

  #folder(path: string): SpecFolder {
    const folder = this.#folders.get(path) ?? new SpecFolder(path);
    this.#folders.set(path, folder);
    return folder;
  }
}
