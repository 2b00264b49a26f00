import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  CommentMode,
  CommentThreadCollapsibleState,
  MarkdownString,
  Range,
  Uri,
  window,
  workspace,
  type CommentController,
  type CommentThread,
  type Tab,
} from 'vscode';
import { concernsOf } from '../../core/report/concerns';
import { joined } from '../../core/text';
import type { Wait } from '../../core/track/events';
import type { RunView } from '../../core/track/view';
import { showDiffs, showFileDiff, sideOf, closeTabs, uriIn } from '../documents/diffs';
import { sourceOf } from '../documents/stored';
import type { Host } from '../services/host-process';
import { commandLink, inert } from '../text';
import { answersTo } from './answers';
import { calloutsOf, type Callout, type Place } from './callouts';
import type { Remark, Remarks } from './remarks';

const MOST_OPENED = 5;
/** How many unchanged lines a comparison shows around a change. */
const NEAR_LINES = 3;

const rangeOf = (line: number, endLine = line) =>
  new Range(Math.max(0, line - 1), 0, Math.max(0, endLine - 1), 0);

/** One wait of one run, shown on the change that it holds. */
export class Review {
  readonly run: string;
  private readonly remarkThreads = new Map<CommentThread, Remark>();
  private readonly title: string;
  private readonly callouts: Callout[];
  private readonly threads: CommentThread[] = [];
  private drawn?: Promise<void>;
  private closed = false;

  constructor(
    readonly root: string,
    view: RunView,
    readonly wait: Wait,
    private readonly controller: CommentController,
    private readonly remarks: Remarks,
  ) {
    this.run = view.run;
    this.title = `Review: ${inert(concernsOf(view, wait)[0], 40)} · run ${view.run.slice(0, 4)}`;
    this.callouts = calloutsOf(view, wait);
  }

  /** The checkpoint on show. Undefined while the change is in the project: the project's files are shown then. */
  private get checkpoint(): string | undefined {
    return this.wait.editing ? undefined : this.wait.held?.to;
  }

  private uriOf(path: string): Uri {
    return this.checkpoint ? sideOf(this.root, this.checkpoint, path) : Uri.file(join(this.root, path));
  }

  /** The path of a document of the held change. */
  pathOf(uri: Uri): string | undefined {
    const source = sourceOf(uri);
    return source?.kind === 'checkpoint' && source.checkpoint === this.checkpoint ? source.path : undefined;
  }

  isIn(tab: Tab): boolean {
    const uri = uriIn(tab);
    return uri ? this.pathOf(uri) !== undefined : tab.label.startsWith(this.title);
  }

  /** Puts the findings and the person's remarks on their lines, once. */
  draw(host: Host): Promise<void> {
    return (this.drawn ??= (async () => {
      for (const remark of this.remarks.on(this.run, this.wait.at)) this.drawRemark(remark);
      for (const callout of this.callouts) {
        const line = await this.lineOf(host, callout);
        if (!this.closed) this.threads.push(this.threadOf(callout, line));
      }
    })());
  }

  private async lineOf(host: Host, place: Place): Promise<number> {
    return this.wait.held ? host.lineAfter(this.root, this.wait.held, place) : (place.line ?? 1);
  }

  private threadOf({ path, heading, markdown, ...own }: Callout, line: number): CommentThread {
    const isAway = own.line !== undefined && !own.removed && Math.abs(own.line - line) > NEAR_LINES;
    const answers = answersTo(this.wait).filter(({ command }) => command !== 'dropRun');
    const target = { root: this.root, run: this.run, askedAt: this.wait.at };
    const links = answers.map(({ label, command }) => commandLink(label, command, target));
    const body = new MarkdownString(`${markdown}\n\n${links.join(' &nbsp;·&nbsp; ')}`);
    body.isTrusted = { enabledCommands: answers.map(({ command }) => `gatehouse.${command}`) };
    const thread = this.createThread(path, rangeOf(line), 'Gatehouse', body);
    thread.label = inert(joined(heading, isAway && `line ${own.line}`));
    thread.canReply = this.checkpoint !== undefined;
    return thread;
  }

  private createThread(path: string, range: Range, name: string, body: string | MarkdownString) {
    const comment = { author: { name }, mode: CommentMode.Preview, body };
    const thread = this.controller.createCommentThread(this.uriOf(path), range, [comment]);
    thread.collapsibleState = CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  async addRemark(uri: Uri, { start, end }: Range, text: string): Promise<void> {
    const path = this.pathOf(uri);
    if (!path || !text.trim()) return;
    const code = (await workspace.openTextDocument(uri)).lineAt(start.line).text;
    this.drawRemark({ path, line: start.line + 1, endLine: end.line + 1, code, text: text.trim() });
    await this.keepRemarks();
  }

  removeRemark(thread: CommentThread): Promise<void> {
    this.remarkThreads.delete(thread);
    thread.dispose();
    return this.keepRemarks();
  }

  private keepRemarks(remarks = [...this.remarkThreads.values()]): Promise<void> {
    return this.remarks.set(this.run, this.wait.at, remarks);
  }

  private drawRemark(remark: Remark): void {
    const { path, line, endLine, text } = remark;
    const thread = this.createThread(path, rangeOf(line, endLine), 'You', text);
    thread.label = 'Goes with your answer';
    thread.contextValue = 'remark';
    thread.canReply = false;
    this.remarkThreads.set(thread, remark);
  }

  /** Opens the change, files with findings first; or one place in it. */
  async open(host: Host, place?: Place): Promise<void> {
    const { root, title, callouts } = this;
    const { held } = this.wait;
    const marked = new Set(callouts.map(({ path }) => path));
    const files = (held?.files ?? []).toSorted(
      (a, b) => Number(marked.has(b.path)) - Number(marked.has(a.path)),
    );
    if (held && this.checkpoint) {
      const comparison = { root, left: held.from, right: held.to, title };
      if (place) return showFileDiff(comparison, place.path, await this.lineOf(host, place));
      // A deleted file needs a later side too, for its findings to stand on.
      const shown = files.map((one) =>
        one.kind === 'deleted' ? { ...one, kind: 'modified' as const } : one,
      );
      return showDiffs(comparison, { files: shown });
    }
    const paths = place ? [place.path] : [...new Set([...marked, ...files.map(({ path }) => path)])];
    const there = paths.filter((path) => existsSync(join(root, path)));
    for (const path of there.slice(0, MOST_OPENED).reverse()) {
      const at = place ?? callouts.findLast((one) => one.path === path) ?? { path };
      const line = await this.lineOf(host, at);
      await window.showTextDocument(this.uriOf(path), { preview: false, selection: rangeOf(line) });
    }
  }

  /** Removes the review's comments and closes its editors. */
  async close(): Promise<void> {
    this.closed = true;
    for (const thread of [...this.threads, ...this.remarkThreads.keys()]) thread.dispose();
    await Promise.all([closeTabs((tab) => this.isIn(tab)), this.keepRemarks([])]);
  }
}
