import type { Cog } from '../cogs/types';
import { isTestOutput } from '../testing/paths';
import type { EventBody } from '../track/events';
import type { FileChange, FileEdit, Workspace } from '../workspace/types';
import { isLeftover, leftoversIn, shortfallsOf } from './leftovers';
import { carryMarks, type Marks } from './marks';

/**
 * Who, besides the user, may be writing to the tree. Under `user` nobody else is; under `commands` (tests, setup,
 * Guards) a change may be theirs or the user's; under `agent` it is taken for the attempt's, unless it was saved in
 * an editor; under `person`, who is editing the held change, it is the attempt's in any case.
 */
export type Writer = 'user' | 'commands' | 'agent' | 'person';

const HEAD_MOVED =
  'HEAD has moved while an agent worked. Gatehouse moves no ref: see `git reflog` to put it back.';
const STAGING_CHANGED =
  'The staging area changed while an agent worked. If its change is kept, see `git status` before you commit.';

const pathsOf = (changes: { path: string }[]) => changes.map(({ path }) => path);

/** A run's account of the tree: whose each change is, and so what a restore may take out. */
export class RunTree {
  /** Files that the run has written or restored, and those of them that no test run has seen yet. */
  readonly touched = new Set<string>();
  readonly untested = new Set<string>();
  /** Files whose present version may be a person's, though a restore would take it out. */
  private doubtful = new Set<string>();
  /** Who has had the tree since it was last looked at; nobody, when that was a moment ago. */
  private writer?: Writer;
  /** The tree when it was last looked at, and when that was. */
  private present: string;
  private lookedAt = Date.now();

  constructor(
    private readonly workspace: Workspace,
    private readonly run: string,
    private readonly emit: (event: EventBody) => Promise<unknown>,
    public marks: Marks,
  ) {
    this.present = this.latest;
  }

  private get labels() {
    return { origin: 'run', run: this.run } as const;
  }

  /** The checkpoint that the tree should match now. */
  get latest(): string {
    return this.marks.candidate ?? this.marks.step;
  }

  async mark(marks: Marks): Promise<void> {
    this.marks = marks;
    await this.emit({ type: 'tree', ...marks });
  }

  /** To be called before anything slow. What changes from now on is put down to this writer. */
  async openTo(writer: Writer, since?: number): Promise<void> {
    if (this.writer !== writer) await this.look();
    this.writer = writer;
    this.lookedAt = since ?? this.lookedAt;
  }

  /**
   * Takes over the tree of a killed run. Files of its work that are as the run found them were set aside, to verify
   * a goal or to wait: that is no edit of the user's, and must not take them out of the marks.
   */
  async takeOver(writer: Writer, since?: number): Promise<void> {
    const { start } = this.marks;
    const changed = new Set(pathsOf(await this.workspace.changesSince(start)));
    const work = pathsOf(await this.workspace.changes(start, this.latest));
    this.present = await this.compose(
      this.latest,
      start,
      work.filter((path) => !changed.has(path)),
    );
    await this.openTo(writer, since);
  }

  /** Puts back whatever of the run's work has been set aside. */
  reinstate(): Promise<void> {
    return this.restore(() => this.latest, { holding: true });
  }

  /** Scans, if the tree was open, and gives the changes that are not known to be the user's. */
  async look(): Promise<FileChange[]> {
    const { writer, present: before, lookedAt, workspace } = this;
    if (!writer) return [];
    const startedAt = Date.now();
    const now = (await workspace.snapshot(this.labels)).id;
    const changes = await workspace.changes(before, now);
    let mine = writer === 'user' ? pathsOf(changes) : [];
    if (writer === 'agent' || writer === 'commands')
      mine = await workspace.savedByUser(now, pathsOf(changes), lookedAt);
    const git = await workspace.gitChanges(before, now);
    const gitMoved = git.head || git.staging;
    await this.adopt(mine, writer !== 'agent' && gitMoved, before, now);
    this.present = now;
    this.writer = undefined;
    this.lookedAt = startedAt;

    const saved = new Set(mine);
    const others = changes.filter(({ path }) => !saved.has(path));
    for (const { path } of await this.withoutLeftovers(others)) this.doubtful.add(path);
    if (writer === 'agent' && gitMoved)
      await this.emit({ type: 'notice', level: 'warning', message: git.head ? HEAD_MOVED : STAGING_CHANGED });
    return others;
  }

  /** Makes the user's changes part of every mark, except in files that the run has changed since that mark. */
  private async adopt(paths: string[], git: boolean, before: string, now: string): Promise<void> {
    if (paths.length === 0 && !git) return;
    const adopted = new Map<string, string>();
    for (const mark of new Set([this.marks.start, this.marks.step, this.latest])) {
      const contested = new Set(pathsOf(await this.workspace.changes(mark, before)));
      const free = paths.filter((path) => !contested.has(path));
      for (const path of paths) {
        if (contested.has(path)) this.doubtful.add(path);
      }
      adopted.set(mark, await this.compose(mark, now, free, git));
    }
    const { start, step, candidate } = this.marks;
    const moved = (mark: string) => adopted.get(mark) ?? mark;
    await this.mark({ start: moved(start), step: moved(step), candidate: candidate && moved(candidate) });
  }

  async compose(base: string, from: string, paths: string[], git = false): Promise<string> {
    return (await this.workspace.compose(base, { from, paths, git }, this.labels)).id;
  }

  wrote(paths: Iterable<string>): void {
    for (const path of paths) {
      this.touched.add(path);
      this.untested.add(path);
    }
  }

  private async propose(changes: { path: string }[]): Promise<void> {
    const paths = pathsOf(changes);
    this.wrote(paths);
    await this.mark({ ...this.marks, candidate: await this.compose(this.latest, this.present, paths) });
  }

  /** Applies a model's edits, as the candidate. */
  async write(edits: FileEdit[]): Promise<void> {
    await this.look();
    this.present = (await this.workspace.write(edits, { ...this.labels, present: this.present })).after;
    await this.propose(edits);
  }

  /** Takes what an agent has changed, as the candidate. Its caches are removed, so that the tests judge the patch. */
  async collect(): Promise<void> {
    const written = new Set(pathsOf(await this.look()));
    const changes = (await this.workspace.changes(this.latest, this.present)).filter(({ path }) =>
      written.has(path),
    );
    await this.propose(await this.withoutLeftovers(changes));
    await this.sweep(changes);
  }

  private async withoutLeftovers(changes: FileChange[]): Promise<FileChange[]> {
    const leftovers = new Set(await leftoversIn(this.workspace, this.marks.start, changes));
    return changes.filter(({ path }) => !leftovers.has(path));
  }

  private async sweep(changes: FileChange[]): Promise<void> {
    const paths = await leftoversIn(this.workspace, this.marks.start, changes);
    if (paths.length === 0) return;
    await this.workspace.restore(this.latest, { paths, present: this.present, force: true });
    this.present = await this.compose(this.present, this.latest, paths);
  }

  /** How the tree differs from the candidate, through commands or through writers unknown. */
  async strays(): Promise<FileChange[]> {
    await this.look();
    return this.workspace.changes(this.latest, this.present);
  }

  /** Removes the caches that the tests made, and names the other files that differ from the candidate. */
  async tidy(): Promise<string[]> {
    const changes = await this.strays();
    await this.sweep(changes);
    return pathsOf(await this.withoutLeftovers(changes));
  }

  /**
   * Puts the tree at a mark, or at a checkpoint made from the marks once they are up to date. With `holding`, the
   * candidate is only set aside, so its files are not reported as displaced.
   */
  async restore(
    target: (marks: Marks) => string | Promise<string>,
    { attempt, holding = false }: { attempt?: number; holding?: boolean } = {},
  ): Promise<void> {
    await this.look();
    const to = await target(this.marks);
    if (to === this.present) return;
    const { present } = this;
    const result = await this.workspace.restore(to, { present, force: true });
    const { undo = present, changes, unsaved } = result;
    this.present = unsaved.length > 0 ? await this.compose(to, undo, unsaved) : to;
    this.wrote(pathsOf(changes));
    for (const message of shortfallsOf(to, result))
      await this.emit({ type: 'notice', level: 'warning', message });

    // The restore saves anew what changed in the moment since the tree was looked at.
    for (const { path } of await this.workspace.changes(present, undo)) this.doubtful.add(path);
    const takenOut = holding ? await this.workspace.changes(this.latest, undo) : changes;
    const restored = new Set(pathsOf(changes));
    // A file that was as the run found it holds nobody's work.
    const edited = new Set(pathsOf(await this.workspace.changes(this.marks.start, undo)));
    const paths = pathsOf(takenOut).filter(
      (path) => restored.has(path) && edited.has(path) && this.doubtful.has(path),
    );
    const stillThere = await this.workspace.changes(this.marks.start, holding ? this.latest : to);
    this.doubtful = new Set(pathsOf(stillThere).filter((path) => this.doubtful.has(path)));
    const displaced = paths.length > 0 ? { checkpoint: undo, paths } : undefined;
    if (displaced || (!holding && pathsOf(changes).some((path) => !isTestOutput(path))))
      await this.emit({ type: 'restore', to, undo, attempt, displaced });
  }

  /** Takes the attempt out of the tree. */
  async discard(attempt?: number): Promise<void> {
    await this.restore(({ step }) => step, { attempt });
    if (this.marks.candidate) await this.mark({ ...this.marks, candidate: undefined });
  }

  handTo(cog: Cog): Promise<void> {
    return this.openTo(cog.editsTree ? 'agent' : 'user');
  }

  /** Before a Cog is asked again, takes out what it has done so far. Only an agent has done anything. */
  async startOver(cog: Cog, attempt?: number): Promise<void> {
    if (!cog.editsTree) return;
    await this.discard(attempt);
    await this.handTo(cog);
  }

  /** Makes the attempt the next starting state. */
  async keep(): Promise<void> {
    await this.mark({ start: this.marks.start, step: this.latest });
  }

  /** Gives up the work that is held outside the tree. The tree is the user's, and stays as it is. */
  letGo(): void {
    this.marks = { start: this.marks.start, step: this.marks.start };
    this.present = this.marks.start;
  }

  /**
   * Puts the work that was held outside the tree onto the tree as it is now, exactly, or throws a Refusal with
   * the tree unchanged. Tells whether the tree had moved on. The new marks are the caller's to record.
   */
  async bringBack({ withCandidate }: { withCandidate: boolean }): Promise<{ movedOn: boolean }> {
    const held = this.marks;
    const candidate = withCandidate ? held.candidate : undefined;
    this.marks = await carryMarks(this.workspace, { ...held, candidate }, this.labels);
    const { start } = this.marks;
    this.present = this.latest;
    this.wrote(pathsOf(await this.workspace.changes(start, this.present)));
    const newer = await this.workspace.changes(held.start, start);
    return { movedOn: newer.some((change) => !isLeftover(change)) };
  }
}
