// What commands leave in a copy that git would not see: ignored files and empty folders. Code must not pass on what
// other code left, and yet a build is kept between attempts, since making it anew is slow.
import { isTestOutput, isTestReport, mayDecideTests } from '../testing/paths';
import type { Copy } from './copy';

export class Leftovers {
  /** Ignored files that commands have written, and those of them that they write without any change too. */
  private readonly files = new Set<string>();
  private readonly usual = new Set<string>();
  /** The checkpoints whose commands made the build. */
  private readonly builders = new Set<string>();
  /** The empty folders that `setup` made. They stay until it runs again. */
  private bySetup = new Set<string>();
  /** Whether commands have ever left a build here, though it may have been dropped since. */
  hasBuilt = false;

  constructor(private readonly copy: Copy) {}

  /** Whether commands have written ignored files that tests may use, as a build does. */
  private get holdsBuild(): boolean {
    return this.builders.size > 0;
  }

  /** The files of that build, without installed packages. */
  built(): string[] {
    return [...this.files].filter((path) => !isTestOutput(path) && !/^\.\.\/|\/site-packages\//.test(path));
  }

  /** Whether other code than this checkpoint's had a part in that. */
  isBuiltBeside(checkpoint: string): boolean {
    return [...this.builders].some((builder) => builder !== checkpoint);
  }

  /** Whether changed code has written such a file that the starting code did not. */
  get holdsPlanted(): boolean {
    return [...this.files].some((path) => mayDecideTests(path) && !this.usual.has(path));
  }

  /** Whether an empty folder was kept with the build although it lies among the source, where tests make theirs. */
  get holdsStrayFolder(): boolean {
    return this.emptyFolders().some((folder) => !this.copy.isGenerated(`${folder}/file`));
  }

  private emptyFolders(): string[] {
    return this.copy.emptyFolders().filter((folder) => !this.bySetup.has(folder));
  }

  /** Takes note of the ignored files that a command has just written at this checkpoint. */
  add(written: string[], checkpoint: string, isUsual: boolean): void {
    if (written.some(mayDecideTests)) this.builders.add(checkpoint);
    this.hasBuilt ||= this.holdsBuild;
    for (const path of written) {
      this.files.add(path);
      if (isUsual) this.usual.add(path);
    }
    // A build may not make its empty folders a second time.
    if (!this.holdsBuild) this.copy.revertFolders(this.emptyFolders());
  }

  async whileSettingUp<T>(setUp: () => Promise<T>): Promise<T> {
    this.bySetup.clear();
    if (!this.holdsBuild) this.copy.revertFolders(this.emptyFolders());
    const before = new Set(this.copy.emptyFolders());
    const result = await setUp();
    await this.copy.changes();
    this.bySetup = new Set(this.copy.emptyFolders().filter((folder) => !before.has(folder)));
    return result;
  }

  /** Tests that fail may write no report. The project's own does not come back, since it may be of any code. */
  async dropReports(): Promise<void> {
    const reports = [...this.files].filter((path) => isTestReport(path) && !path.startsWith('../'));
    const gone = reports.map((path) => ({ path, content: null }));
    if (gone.length > 0) await this.copy.put(gone, true);
    for (const path of reports) this.files.delete(path);
  }

  /** Takes out all that could decide a test or a Guard. True if there was a build, which `setup` may have installed. */
  async drop(): Promise<boolean> {
    const { holdsBuild } = this;
    // TypeScript trusts its build record, and would not write its output again.
    const isOfBuild = (path: string) => mayDecideTests(path) || path.endsWith('.tsbuildinfo');
    await this.dropReports();
    const dropped = holdsBuild ? [...this.files].filter(isOfBuild) : [];
    await this.copy.revert(dropped);
    for (const path of dropped) this.files.delete(path);
    this.builders.clear();
    if (holdsBuild) this.bySetup.clear();
    this.copy.revertFolders(this.emptyFolders());
    return holdsBuild;
  }
}
