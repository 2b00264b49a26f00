// What commands leave in a copy that git would not see: ignored files and empty folders. Code must not pass on what
// other code left, and yet a build is kept between attempts, since making it anew is slow.
import { ancestorsOf } from '../git/names';
import { groupBy } from '../group-by';
import { mayDecideTests } from '../testing/paths';
import type { Copy } from './copy';

/** Where only package managers and build tools make folders. */
const OF_A_TOOL =
  /(?:^|\/)(?:node_modules|site-packages|CMakeFiles|\.gradle|\.tox|build\/(?:generated|classes|tmp\/(?:test|compile\w+|\.cache))|target\/(?:generated-[\w-]+|debug|release))(?:\/|$)/;
/** A folder with nothing else holds no build. */
const DATA = /\.(?:log|txt|csv|jsonl?|xml|db|sqlite3?|tmp|pid)$/;

export class Leftovers {
  /** Ignored files that commands have written, and those of them that they write without any change too. */
  private readonly files = new Set<string>();
  private readonly usual = new Set<string>();
  /** The empty folders that `setup` made. They stay until it runs again. */
  private bySetup = new Set<string>();

  constructor(private readonly copy: Copy) {}

  /** Whether commands have written ignored files that tests may use, as a build does. */
  get holdsBuild(): boolean {
    return [...this.files].some(mayDecideTests);
  }

  /** Whether changed code has written such a file that the starting code did not. */
  get holdsPlanted(): boolean {
    return [...this.files].some((path) => mayDecideTests(path) && !this.usual.has(path));
  }

  /** Whether an empty folder was kept with the build although it lies among the source, where tests make theirs. */
  get holdsStrayFolder(): boolean {
    return this.doubtfulFolders().some((folder) => !this.copy.isGenerated(`${folder}/file`));
  }

  private emptyFolders(): string[] {
    return this.copy.emptyFolders().filter((folder) => !this.bySetup.has(folder));
  }

  /** The build or the tests may have made them. */
  private doubtfulFolders(): string[] {
    return this.emptyFolders().filter((folder) => !OF_A_TOOL.test(folder));
  }

  /** Takes note of the ignored files that a command has just written. */
  add(written: string[], isUsual: boolean): void {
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

  /** Takes out all that could decide a test. True if there were files, which `setup` may have installed. */
  async drop(): Promise<boolean> {
    const { holdsBuild } = this;
    if (holdsBuild) {
      // TypeScript trusts its build record, and would not write its output again.
      await this.copy.revert(
        [...this.files].filter((path) => mayDecideTests(path) || path.endsWith('.tsbuildinfo')),
      );
      this.files.clear();
      this.bySetup.clear();
    }
    this.copy.revertFolders(this.emptyFolders());
    return holdsBuild;
  }

  /** Keeps the build, but takes out the new folders that are empty or hold only data. True if there were any. */
  async dropFolders(): Promise<boolean> {
    const byFolder = groupBy(
      [...this.files].filter((path) => mayDecideTests(path) && !path.startsWith('../')),
      (path) => ancestorsOf(path).find((folder) => !this.copy.isInProject(folder)) ?? '',
    );
    const data = [...byFolder].flatMap(([folder, paths]) =>
      folder && !OF_A_TOOL.test(folder) && paths.every((path) => DATA.test(path)) ? paths : [],
    );
    await this.copy.revert(data);
    const folders = this.doubtfulFolders();
    this.copy.revertFolders(folders);
    return data.length + folders.length > 0;
  }
}
