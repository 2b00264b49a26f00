import { Refusal } from '../faults';
import { BOM, byteString, decoded, isAllCrlf, isBlank } from './bytes';
import { looseCodeRefusal, refuseDebris } from './debris';
import {
  isUsualName,
  nameAlone,
  nameInComment,
  nameInInfo,
  nameInSentence,
  nameWithSpaces,
} from './file-name';
import { tidyPath } from './paths';
import { readBlock, startsBlock } from './read-block';
import { readDiff, readHunks, startsDiff } from './read-diff';
import {
  type Fence,
  closes,
  closingLine,
  dedent,
  fenceAt,
  holdsPatch,
  mayGoOn,
  snippetTarget,
  wholeFileOf,
} from './read-fence';
import { startsHunk } from './read-hunk';
import type { DiffPatch, Patch, Read, Reply } from './types';

export interface ReadReply {
  patches: Patch[];
  prose: string;
  /** Why the patches cannot be trusted to be all that was meant. */
  flaw?: string;
}

type IsFile = (path: string) => boolean;

/** Separates a reply's patches from its prose. `isFile` settles whether a word such as `cart.total` names one. */
export function readReply(
  text: string | Uint8Array,
  complete: boolean,
  isFile: IsFile = () => false,
): ReadReply {
  const raw = byteString(text);
  if (/^(?:\xff\xfe|\xfe\xff|[^\0]?\0[^\0]\0)/.test(raw)) {
    return { patches: [], prose: '', flaw: 'The patch is UTF-16 or binary. Save it as UTF-8.' };
  }
  if (raw.includes('\r') && !raw.includes('\n')) {
    return { patches: [], prose: '', flaw: "The patch's lines end in CR alone. Save it with LF or CRLF." };
  }
  const content = raw.startsWith(BOM) ? raw.slice(BOM.length) : raw;
  // Where even the markers end in CRLF, that is how the patch was saved, and says nothing about the files.
  const lines = content.split(isAllCrlf(content) ? '\r\n' : '\n');
  const endsInLineBreak = lines.at(-1) === '';
  if (endsInLineBreak) lines.pop();
  return new ReplyReader({ lines, complete, endsInLineBreak }, isFile).read();
}

/** The first line of a commit, from `git format-patch`, `git show` or `git log`. */
const COMMIT = /^(?:From|commit) [\da-f]{40}/;

/** Prose may call `src/cart.js` just `cart.js`. */
const tailsOf = (path: string) => path.split('/').map((_, at, parts) => parts.slice(at).join('/'));

class ReplyReader {
  private readonly patches: Patch[] = [];
  private readonly prose: string[] = [];
  private readonly blockCounts = new Map<string, number>();
  /** The open fence, when it holds blocks or diffs. */
  private fence?: Fence;
  /** The fences opened within that one. Models close all of them, or only one. */
  private nested = 0;
  /** The last line with any text since the last patch. */
  private above = '';
  /** The file that a block or a bare hunk would now belong to. */
  private path?: string;

  /** The files that the reply says to change with code that is no patch. */
  private readonly snippetTargets: string[] = [];

  constructor(
    private readonly reply: Reply,
    private readonly isFile: IsFile,
  ) {}

  read(): ReadReply {
    let flaw: string | undefined;
    try {
      for (let at = 0; at < this.reply.lines.length;) at = this.step(at);
      if (this.fence) throw this.unclosed(this.path);
      this.refuseSnippets();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      flaw = error.message;
    }
    return { patches: this.patches, prose: decoded(this.prose.join('\n')), flaw };
  }

  /** A snippet counts as a change that would be lost only when the reply has patches, and none for that file. */
  private refuseSnippets(): void {
    const names = this.patches.flatMap((patch) =>
      patch.kind === 'diff' ? [patch.from, patch.to] : patch.path,
    );
    const patched = new Set(names.flatMap((name) => (name ? tailsOf(tidyPath(name)) : [])));
    const missed = this.snippetTargets.find((path) => !patched.has(tidyPath(path)));
    if (missed !== undefined && this.patches.length > 0) throw looseCodeRefusal(missed);
  }

  private step(at: number): number {
    const { lines } = this.reply;
    const line = lines[at] ?? '';
    if (this.isLog && COMMIT.test(line)) return this.skipMessage(at);
    if (startsBlock(line)) return this.take(this.block(at));
    if (startsDiff(lines, at)) return this.take(readDiff(this.reply, at, this.fence !== undefined));
    if (startsHunk(line)) return this.take(this.bareHunks(at));
    refuseDebris(lines, at);
    const fence = this.fence ? undefined : fenceAt(line);
    if (fence) return this.closesOuter(fence, at) ? at + 1 : this.open(fence, at);
    if (this.fence && fenceAt(line)?.info && fenceAt(line)?.marker === this.fence.marker) this.nested++;
    if (this.fence && closes(line, this.fence)) this.fence = undefined;
    else if (!this.fence) this.prose.push(line);
    if (!isBlank(line) && !fenceAt(line)) this.above = line;
    // A heading names the file for the blocks under it, whatever is said in between.
    this.path = nameAlone(line)?.path ?? this.path;
    return at + 1;
  }

  private closesOuter(fence: Fence, at: number): boolean {
    const { lines } = this.reply;
    if (this.nested === 0 || fence.info !== '') return false;
    const closes = fenceAt(lines[at - 1]) !== undefined || closingLine(lines, at, fence) === undefined;
    this.nested = closes ? this.nested - 1 : 0;
    return closes;
  }

  private get isLog(): boolean {
    return COMMIT.test(this.reply.lines[0] ?? '');
  }

  /** A commit's message may show files, blocks and fences, and none of them is part of its change. */
  private skipMessage(start: number): number {
    const { lines } = this.reply;
    let end = start + 1;
    while (end < lines.length && !/^diff --(?:git|cc|combined) /.test(lines[end] ?? '')) end++;
    // What starts like a log and holds no diff at all is some other reply.
    return end === lines.length && start === 0 ? 1 : end;
  }

  private mayBeFile(name: string): boolean {
    return isUsualName(name) || this.isFile(name);
  }

  private take({ value, next }: Read<Patch>): number {
    this.patches.push(value);
    if (this.prose.at(-1) === this.above && nameAlone(this.above)) this.prose.pop();
    this.path = value.kind === 'diff' ? value.to : value.path;
    this.above = '';
    return next;
  }

  /** The name above wins; without one, the patch goes on with the file before it. */
  private currentPath(at: number, what: string): string {
    const { above } = this;
    const whole = decoded(above).trim();
    // `Cart.tax` or `Fix` is no file, unless the block creates it.
    const creates = /^=+\s*$/.test(
      this.reply.lines.slice(at + 1, at + 4).find((line) => !isBlank(line)) ?? '',
    );
    const spaced = nameWithSpaces(above);
    const inSentence = spaced && (creates || this.isFile(spaced)) ? spaced : nameInSentence(above);
    const guess = this.isFile(whole) || /^[\w-]+$/.test(whole) ? whole : inSentence;
    const path =
      (nameAlone(above) ?? nameInComment(above))?.path ??
      (guess !== undefined && (creates || this.mayBeFile(guess)) ? guess : (this.path ?? guess));
    if (path !== undefined) return path;
    throw new Refusal(
      `The ${what} at line ${at + 1} names no file. Put the file's path on the line above it.`,
    );
  }

  private block(at: number): Read<Patch> {
    const path = this.currentPath(at, 'block');
    const count = (this.blockCounts.get(path) ?? 0) + 1;
    this.blockCounts.set(path, count);
    return readBlock(this.reply.lines, at, path, `block ${count}`);
  }

  private bareHunks(at: number): Read<Patch> {
    const path = this.currentPath(at, 'hunk');
    // Hunks with only prose between them are one diff: their line numbers all count in the file as it was.
    const last = this.patches.at(-1);
    const goesOn = last?.kind === 'diff' && last.to === path;
    const patch: DiffPatch = goesOn ? last : { kind: 'diff', from: path, to: path, copy: false, hunks: [] };
    if (goesOn) this.patches.pop();
    const { next } = readHunks(this.reply, at, path, this.fence !== undefined, patch.hunks);
    return { value: patch, next };
  }

  private open(fence: Fence, at: number): number {
    const { lines } = this.reply;
    const end = closingLine(lines, at, fence);
    if (fence.indent !== '') dedent(lines, at + 1, end ?? lines.length, fence.indent);
    const body = lines.slice(at + 1, end);
    const isPatch = holdsPatch(body);
    // A file that is said to be whole may itself tell of patches, further down.
    if (isPatch && (holdsPatch(body.slice(0, 4)) || !nameAlone(this.above)?.declared)) {
      this.fence = fence;
      this.path = nameInInfo(fence.info)?.path ?? this.path;
      return at + 1;
    }
    const file = wholeFileOf(this.above, fence, body);
    if (end === undefined && (file || this.patches.length > 0)) throw this.unclosed(file?.path);
    if (file && end !== undefined) {
      if (!mayGoOn(lines, end, fence, file.path)) return this.take({ value: file, next: end + 1 });
      throw new Refusal(
        `${file.path}: where the file ends is ambiguous. Put it in a longer fence than any that it holds.`,
      );
    }
    for (const offset of body.keys()) refuseDebris(lines, at + 1 + offset);
    const target = snippetTarget(this.above, fence, body);
    if (target !== undefined && this.mayBeFile(target)) this.snippetTargets.push(target);
    const next = (end ?? lines.length) + 1;
    this.prose.push(lines.slice(at, next).join('\n'));
    // A name may have a fence to itself.
    const [only = ''] = body;
    this.above = body.length === 1 && nameAlone(only) ? only : '';
    return next;
  }

  private unclosed(path: string | undefined): Refusal {
    return new Refusal(`${path ?? 'The reply'}: a code fence is never closed, so the patch may be cut off.`);
  }
}
