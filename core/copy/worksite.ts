import { join, posix } from 'node:path';
import { fromRoot } from '../change/change';
import { statIfThere } from '../disk';
import { onDisk } from '../git/names';
import type { Place } from '../guards/context';
import type { Settings } from '../spec/settings';
import { isManifest, isTestReport } from '../testing/paths';
import type { NewFile, Workspace } from '../workspace/types';
import { openCopy, type Copy } from './copy';
import { Fitting, type FittingOptions } from './fitting';
import { inTurn, whileInProject, withoutAttempts } from './in-place';
import { installedAmong } from './installs';
import { Leftovers } from './leftovers';
import { TestOutput } from './test-output';
import { fileIn, movedFromIgnored, namesProject, sortWrites, withOwnPaths } from './writes';

export interface WorksiteOptions extends FittingOptions {
  settings: Settings;
  /** Labels the checkpoints that are made. */
  run: string;
  signal: AbortSignal;
}

const rootOf = ({ workspace, prefix }: WorksiteOptions) => join(workspace.root, prefix.slice(0, -1));

/** A private copy, held at one checkpoint after another. Paths that it gives out start at the project's root. */
export class Worksite {
  /** Files that have been written or taken back here, and those of them that no test run has seen yet. */
  readonly touched = new Set<string>();
  readonly untested = new Set<string>();
  /** Files that git would see, and that commands have written since the copy was last moved. */
  private readonly strays = new Set<string>();
  /** Ignored files that a Cog has written. They are no part of its change, and do not outlast it. */
  private loose: string[] = [];
  readonly leftovers: Leftovers;
  readonly output: TestOutput;
  /** An agent has had the copy since it was last looked at. */
  private lent = false;
  /** The checkpoint that the copy holds. */
  at: string;
  private readonly fitting: Fitting;

  private constructor(
    readonly copy: Copy,
    private readonly options: WorksiteOptions,
    private readonly present: string,
  ) {
    this.at = present;
    this.output = new TestOutput(options.settings.test_in_place);
    this.leftovers = new Leftovers(copy);
    this.fitting = new Fitting(copy, options, present);
  }

  /** `present` is a snapshot of the project that was taken a moment ago. The copy then holds exactly that. */
  static open(options: WorksiteOptions, present: string): Promise<Worksite> {
    const { workspace, settings, run, signal, warn } = options;
    const { share, limits, test_in_place: inPlace } = settings;
    return withoutAttempts(workspace, { inPlace, signal, warn }, async () => {
      const places = { top: workspace.root, root: rootOf(options) };
      const copy = await openCopy({ ...places, share, quotaMb: limits.copies_mb, inPlace, signal });
      try {
        for (const warning of copy.warnings) await warn(warning);
        const site = new Worksite(copy, options, present);
        // What the user saved while the copy was being made may or may not be in it.
        const { id: after } = await workspace.snapshot({ origin: 'run', run });
        await site.putAsIn(present, await site.differing(present, after));
        return site;
      } catch (error) {
        await copy.release();
        throw error;
      }
    });
  }

  get workspace(): Workspace {
    return this.options.workspace;
  }

  private fromRoot(paths: string[]): string[] {
    return paths.map((path) => fromRoot(this.options.prefix, path));
  }

  private touch(paths: string[]): void {
    for (const path of this.fromRoot(paths)) {
      this.touched.add(path);
      this.untested.add(path);
    }
  }

  private async differing(from: string, to: string): Promise<string[]> {
    return (await this.options.workspace.changes(from, to)).flatMap(({ path, ignored }) =>
      ignored ? [] : path,
    );
  }

  private async putAsIn(checkpoint: string, paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const { workspace } = this.options;
    const versions = await Promise.all(paths.map((path) => workspace.version(checkpoint, path)));
    await workspace.fetch(versions.filter((version) => version !== undefined));
    const files: NewFile[] = [];
    for (const [at, path] of paths.entries()) {
      const version = versions[at];
      files.push({ path, content: version ? { ...version, bytes: await workspace.content(version) } : null });
    }
    await this.copy.put(files);
    this.touch(paths);
  }

  private async writes(paths?: string[]) {
    const { workspace, prefix } = this.options;
    const written = paths ?? (await this.copy.changes());
    await this.copy.accept(written);
    this.fitting.forget(written);
    return sortWrites(workspace, written, { top: this.copy.top, prefix, rules: this.present, at: this.at });
  }

  /** The checkpoint that the copy held, with these files as they are there now. */
  private async derive(paths: string[]): Promise<string> {
    const { workspace, run } = this.options;
    const written = paths.map((path) => fileIn(this.copy.top, path));
    const files = await withOwnPaths(written, { workspace, copy: this.copy, at: this.at });
    return (await workspace.derive(this.at, files, { origin: 'run', run })).id;
  }

  /** Makes the copy hold this checkpoint, without what agents and commands have written beside it. */
  async moveTo(checkpoint: string): Promise<void> {
    if (this.lent) {
      this.lent = false;
      await this.copy.resetGit();
      const { visible, ignored } = await this.writes();
      for (const path of visible) this.strays.add(path);
      await this.copy.revert(ignored);
    }
    await this.fitting.dropUnless(checkpoint);
    await this.putAsIn(checkpoint, [
      ...new Set([...(await this.differing(this.at, checkpoint)), ...this.strays]),
    ]);
    if (this.strays.size > 0) this.output.noteLoss();
    this.strays.clear();
    this.at = checkpoint;
  }

  /** The same for a checkpoint that differs only in Guards' scripts, so what commands have written stays. */
  async overlay(checkpoint: string): Promise<void> {
    if (checkpoint !== this.at) await this.putAsIn(checkpoint, await this.differing(this.at, checkpoint));
    this.at = checkpoint;
  }

  /** Does the work while these files hold other text, or are deleted where it is `null`. */
  async withFiles<T>(texts: ReadonlyMap<string, string | null>, work: () => Promise<T>): Promise<T> {
    const { workspace, prefix, run } = this.options;
    const { at } = this;
    const files: NewFile[] = [];
    for (const [fromProject, text] of texts) {
      const path = posix.join(prefix, fromProject);
      const mode = (await workspace.version(at, path))?.mode ?? 0o644;
      files.push({ path, content: text === null ? null : { bytes: Buffer.from(text), mode, type: 'file' } });
    }
    return this.whileAt((await workspace.derive(at, files, { origin: 'run', run })).id, work);
  }

  /** Does the work while the copy lacks these ignored files. */
  async withoutIgnored<T>(fromProject: string[], work: () => Promise<T>): Promise<T> {
    const paths = fromProject.map((path) => posix.join(this.options.prefix, path));
    await this.copy.put(paths.map((path) => ({ path, content: null })));
    const result = await work();
    await this.copy.revert(paths);
    this.output.noteLoss();
    return result;
  }

  /** Does the work while the copy holds another checkpoint. */
  async whileAt<T>(checkpoint: string, work: () => Promise<T>): Promise<T> {
    const { at, lent } = this;
    await this.moveTo(checkpoint);
    const result = await work();
    await this.moveTo(at);
    this.lent = lent;
    return result;
  }

  /** To be called before an agent gets the copy. What it writes is taken out again unless it is collected. */
  lend(): void {
    this.lent = true;
  }

  /**
   * Takes what a Cog has written as a new checkpoint. With `paths`, from the top, the copy is not searched. `dropped`
   * are the changed files whose uncommitted work the Cog's git commands took out of HEAD.
   */
  async collect(paths?: string[]) {
    const { workspace } = this.options;
    const abandoned = new Set(this.lent ? await this.copy.abandoned() : []);
    const gitTampering = this.lent ? await this.copy.resetGit() : [];
    this.lent = false;
    const writes = await this.writes(paths);
    // A database that git does not track holds the user's data, and a server may have it open.
    const data = new Set([
      ...(await workspace.databases(this.present, writes.visible)),
      ...(await movedFromIgnored(writes, { workspace, copy: this.copy, at: this.at })),
    ]);
    const [visible, ignored] = [
      writes.visible.filter((path) => !data.has(path)),
      [...writes.ignored, ...data],
    ];
    const from = this.at;
    this.at = await this.derive(visible);
    this.touch(visible);
    await this.putAsIn(
      this.at,
      visible.filter((path) => namesProject(this.copy, path)),
    );
    const changed = abandoned.size > 0 ? await this.differing(from, this.at) : [];
    const dropped = this.fromRoot(changed.filter((path) => abandoned.has(path)));
    // What `git clean` removed comes back at once: the tests would fail without it, whatever the change.
    const installed = new Set(await this.installed(ignored));
    const removed = new Set(
      ignored.filter((path) => !installed.has(path) && !statIfThere(onDisk(this.copy.top, path))),
    );
    await this.copy.revert([...removed]);
    if (!paths) this.copy.revertFolders();
    const written = ignored.filter((path) => !removed.has(path));
    this.loose = [...new Set([...this.loose, ...written])];
    return { checkpoint: this.at, ignored: this.fromRoot(written), gitTampering, dropped };
  }

  private async installed(paths: string[]): Promise<string[]> {
    const declares = paths.length > 0 && (await this.differing(this.present, this.at)).some(isManifest);
    return declares ? installedAmong(this.copy.top, paths) : [];
  }

  /**
   * Takes out the ignored files that a Cog wrote, and names them. Packages that it installed for a changed manifest
   * stay `forNow`, or `forGood` when later attempts build on this one.
   */
  async dropIgnored(installsStay?: 'forNow' | 'forGood'): Promise<string[]> {
    const installed = new Set(installsStay ? await this.installed(this.loose) : []);
    const dropped = this.loose.filter((path) => !installed.has(path));
    this.loose = installsStay === 'forNow' ? [...installed] : [];
    await this.copy.revert(dropped);
    if (installsStay !== 'forNow' && this.leftovers.holdsPlanted) await this.dropWrittenByCommands();
    return this.fromRoot(dropped);
  }

  /** Code can write ignored files while the tests run. Those must not decide the tests of other code. */
  async dropWrittenByCommands(): Promise<void> {
    this.output.noteLoss();
    if (!(await this.leftovers.drop())) return;
    // That may have taken out what `setup` installed.
    this.touch((await this.differing(this.present, this.at)).filter(isManifest));
  }

  /** The same, only if other code than the copy now holds has left a build. True if it had. */
  async dropEarlierBuild(): Promise<boolean> {
    const isEarlier = this.leftovers.isBuiltBeside(this.at);
    if (isEarlier) await this.dropWrittenByCommands();
    return isEarlier;
  }

  /** The files of the checkpoint that commands have rewritten. */
  async rewritten(): Promise<string[]> {
    if (this.strays.size === 0) return [];
    const changes = await this.options.workspace.changes(this.at, await this.derive([...this.strays]));
    return this.fromRoot(changes.flatMap(({ path, before }) => (before ? path : [])));
  }

  /**
   * Runs commands on the checkpoint that the copy holds, when it is their turn, and names the hooks and config of git
   * that they wrote. `inProject` is the checkpoint that the project holds, for `test_in_place`.
   */
  async visit<T>(
    inProject: string,
    work: (place: Place) => Promise<T>,
  ): Promise<{ result: T; gitTampering: string[] }> {
    const { copy, options } = this;
    const { workspace, settings, env } = options;
    if (settings.test_in_place) {
      const place = { root: rootOf(options), env, command: (text: string) => text };
      const inPlace = () =>
        whileInProject(workspace, { from: inProject, to: this.at }, options, () => work(place));
      return { result: await inTurn(workspace, options, inPlace), gitTampering: [] };
    }
    const place = await this.fitting.placeAt(this.at);
    const result = await inTurn(workspace, options, () => work(place));
    if (this.lent) return { result, gitTampering: [] };
    const { visible, ignored } = await this.writes();
    for (const path of visible) this.strays.add(path);
    this.leftovers.add(ignored, this.at, this.at === this.present);
    this.output.isWritten ||= this.leftovers.hasBuilt || visible.length > 0 || ignored.some(isTestReport);
    return { result, gitTampering: await copy.resetGit() };
  }
}
