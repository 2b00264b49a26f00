import { basename, dirname, join, sep } from 'node:path';
import { SETTINGS_FILE, SETTINGS_NAMES, isSettings } from '../root';
import { holdsSpecs, isForeignFolder, isPlainlySpec, walk } from '../discover';
import type { SpecFile } from '../file';
import { ALL_KINDS, type Kind, kindOfFolder, placeOf } from '../layout';
import { readSpec, catalogueFolderOf } from '../read';
import { isAbsent } from '../source';
import { Background } from './background';
import { Buffers } from './buffers';
import { LiveCatalogue, type Surroundings } from './catalogue';

export interface Listener {
  report: Surroundings['report'];
  /** Called when a catalogue is added or dropped. */
  onCatalogues(): void;
  onError(this: void, error: unknown): void;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The catalogues that an editor has in view: which there are, and what each change of a file means for them. */
export class LiveWorkspace {
  readonly catalogues = new Map<string, LiveCatalogue>();
  readonly roots = new Set<string>();
  readonly #around: Surroundings;

  constructor(private readonly listener: Listener) {
    this.#around = {
      buffers: new Buffers(),
      background: new Background(listener.onError),
      report: listener.report,
    };
  }

  /** Looks for catalogues under a root, in the background. */
  explore(root: string): void {
    this.roots.add(root);
    this.#around.background.add(this.#discover(root));
  }

  removeRoot(root: string): void {
    this.roots.delete(root);
    for (const path of this.#settingsPaths())
      if (!this.#isInView(path)) this.#homeOf(path)?.removeSettings(path);
    this.#release();
  }

  /** Finishes all background work, so that every file is known. */
  finish(): void {
    this.#around.background.finish();
  }

  /** The spec or settings file at a path, with its catalogue; nothing for any other YAML. */
  at(path: string): { file: SpecFile; catalogue: LiveCatalogue } | undefined {
    const catalogue = this.#homeOf(path) ?? this.catalogues.get(placeOf(path)?.folder ?? '');
    const file = catalogue?.fileAt(path);
    return catalogue && file && { file, catalogue };
  }

  /** A file was opened, or its unsaved text changed. */
  edit(path: string, text: string): void {
    const place = placeOf(path);
    if (!place && !isSettings(path)) return;
    const isNew = !this.#around.buffers.texts.has(path);
    this.#around.buffers.texts.set(path, text);
    if (!place) return this.#rereadSettings(path);
    const { folder, kind } = place;
    if (!this.catalogues.has(folder)) {
      if (isPlainlySpec(kind, text) || (isNew && holdsSpecs(folder, this.#around.buffers)))
        this.#claim(folder);
      else if (isNew) this.#readSettingsAbove(folder);
    }
    this.catalogues.get(folder)?.reread(kind, basename(path));
  }

  isOpen(path: string): boolean {
    return this.#around.buffers.texts.has(path);
  }

  /** A file was closed: what is on disk counts again. */
  close(path: string): void {
    if (this.#around.buffers.texts.delete(path)) this.changed([path]);
  }

  /** Files or folders were created, changed or deleted on disk. */
  changed(paths: readonly string[]): void {
    const touched = new Map<string, { folder: string; kind: Kind; names: Set<string> }>();
    for (const path of paths) {
      const place = placeOf(path);
      if (place) {
        const shelf = touched.get(dirname(path)) ?? { ...place, names: new Set<string>() };
        touched.set(dirname(path), shelf);
        shelf.names.add(basename(path));
      } else if (isSettings(path)) this.#rereadSettings(path);
      else this.#folderChanged(path);
    }
    const { background } = this.#around;
    for (const { folder, kind, names } of touched.values()) {
      const catalogue = this.catalogues.get(folder);
      if (catalogue) background.add(catalogue.sync(kind, names));
      else this.#claimIfInView(folder);
    }
    if (touched.size > 0) this.#release();
  }

  /** Editors report a folder that was moved or deleted, but not the files in it. */
  #folderChanged(path: string): void {
    const { background } = this.#around;
    const affected = [...this.catalogues.values()].flatMap((catalogue) =>
      ALL_KINDS.filter((kind) => isWithin(catalogue.folder.pathOf(kind, ''), path)).map((kind) =>
        catalogue.sync(kind),
      ),
    );
    for (const task of affected) background.add(task);
    for (const settings of this.#settingsPaths())
      if (isWithin(settings, path)) this.#rereadSettings(settings);
    if (affected.length > 0) this.#release();
    if (!this.#isInView(path)) return;
    if (kindOfFolder(basename(path))) this.#claimIfInView(dirname(path));
    background.add(this.#discover(path));
  }

  *#discover(top: string): Generator<void> {
    for (const { folder, hasSettings, mayBeCatalogue } of walk(top)) {
      if (hasSettings) for (const name of SETTINGS_NAMES) this.#rereadSettings(join(folder, name));
      if (mayBeCatalogue) this.#claimIfInView(folder);
      yield;
    }
  }

  #claimIfInView(folder: string): void {
    if (!this.catalogues.has(folder) && this.#isCatalogue(folder)) this.#claim(folder);
  }

  #isCatalogue(folder: string): boolean {
    const isShelfOfRoot = [...this.roots].some(
      (root) => dirname(root) === folder && kindOfFolder(basename(root)),
    );
    return (isShelfOfRoot || this.#isInView(folder)) && holdsSpecs(folder, this.#around.buffers);
  }

  #claim(folder: string): LiveCatalogue {
    const catalogue = this.catalogues.get(folder) ?? new LiveCatalogue(folder, this.#around);
    if (!this.catalogues.has(folder)) {
      this.catalogues.set(folder, catalogue);
      this.#around.background.add(catalogue.index());
      this.listener.onCatalogues();
    }
    return catalogue;
  }

  /** Drops each catalogue that has no specs, no settings file that names it, and no open file. */
  #release(): void {
    const open = new Set([...this.#around.buffers.texts.keys()].map((path) => placeOf(path)?.folder));
    for (const [folder, catalogue] of this.catalogues) {
      if (catalogue.settings.size > 0 || open.has(folder) || this.#isCatalogue(folder)) continue;
      catalogue.close();
      this.catalogues.delete(folder);
      this.listener.onCatalogues();
    }
  }

  #rereadSettings(path: string): void {
    const content = this.#around.buffers.read(path);
    const file =
      this.#isInView(path) && !isAbsent(content) ? readSpec('settings', path, content, true) : undefined;
    const before = this.#homeOf(path);
    // While the file cannot be read, it is taken to name the catalogue that it named before.
    const after =
      file && (file.fields.specs === undefined && before ? before : this.#claim(catalogueFolderOf(file)));
    if (before && before !== after) before.removeSettings(path);
    if (file) after?.putSettings(file);
    if (before && before !== after) this.#release();
  }

  #readSettingsAbove(folder: string): void {
    for (let at = folder, below = ''; at !== below; below = at, at = dirname(at)) {
      const path = join(at, SETTINGS_FILE);
      const content = this.#around.buffers.read(path);
      if (isAbsent(content) || catalogueFolderOf(readSpec('settings', path, content)) !== folder) continue;
      return this.#isInView(path) ? this.#rereadSettings(path) : void this.#claim(folder);
    }
  }

  #homeOf(settings: string): LiveCatalogue | undefined {
    if (!isSettings(settings)) return undefined;
    return [...this.catalogues.values()].find((catalogue) => catalogue.settings.has(settings));
  }

  #settingsPaths(): string[] {
    return [...this.catalogues.values()].flatMap(({ settings }) => [...settings.keys()]);
  }

  #isInView(path: string): boolean {
    const isUnder = (root: string) =>
      isWithin(path, root) && !path.slice(root.length).split(sep).some(isForeignFolder);
    return this.#around.buffers.texts.has(path) || [...this.roots].some(isUnder);
  }
}
