import { Refusal } from '../faults';
import { BOM, byteString, decoded, isAllCrlf, isBlank } from './bytes';
import { nameAlone, nameInComment, nameInInfo, nameInSentence } from './file-name';
import { isStrayMarker, readBlock, startsBlock } from './read-block';
import { readDiff, readHunks, startsDiff } from './read-diff';
import {
  type Fence,
  closes,
  closingLine,
  dedent,
  fenceAt,
  holdsPatch,
  mayGoOn,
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

/** Separates a reply's patches from its prose. */
export function readReply(text: string | Uint8Array, complete: boolean): ReadReply {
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
  return new ReplyReader({ lines, complete, endsInLineBreak }).read();
}

class ReplyReader {
  private readonly patches: Patch[] = [];
  private readonly prose: string[] = [];
  private readonly blockCounts = new Map<string, number>();
  /** The open fence, when it holds blocks or diffs. */
  private fence?: Fence;
  /** The last line with any text since the last patch. */
  private above = '';
  /** The file that a block or a bare hunk would now belong to. */
  private path?: string;

  constructor(private readonly reply: Reply) {}

  read(): ReadReply {
    let flaw: string | undefined;
    try {
      for (let at = 0; at < this.reply.lines.length;) at = this.step(at);
      if (this.fence) throw this.unclosed(this.path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      flaw = error.message;
    }
    return { patches: this.patches, prose: decoded(this.prose.join('\n')), flaw };
  }

  private step(at: number): number {
    const { lines } = this.reply;
    const line = lines[at] ?? '';
    if (startsBlock(line)) return this.take(this.block(at));
    if (startsDiff(lines, at)) return this.take(readDiff(this.reply, at, this.fence !== undefined));
    if (startsHunk(line)) return this.take(this.bareHunks(at));
    this.refuseDebris(line, at);
    const fence = this.fence ? undefined : fenceAt(line);
    if (fence) return this.open(fence, at);
    if (this.fence && closes(line, this.fence)) this.fence = undefined;
    else if (!this.fence) this.prose.push(line);
    if (!isBlank(line) && !fenceAt(line)) this.above = line;
    // A heading names the file for the blocks under it, whatever is said in between.
    this.path = nameAlone(line)?.path ?? this.path;
    return at + 1;
  }

  private take({ value, next }: Read<Patch>): number {
    this.patches.push(value);
    if (this.prose.at(-1) === this.above && nameAlone(this.above)) this.prose.pop();
    this.path = value.kind === 'diff' ? value.to : value.path;
    this.above = '';
    return next;
  }

  private refuseDebris(line: string, at: number): void {
    if (isStrayMarker(line)) {
      throw new Refusal(
        `Line ${at + 1}, \`${line.trim()}\`, is not part of a whole block. A block has \`<<<<<<< SEARCH\`, \`=======\` and \`>>>>>>> REPLACE\`, each alone at the start of a line.`,
      );
    }
    if (/^(?:\*\*\* (?:Begin Patch|Update File:)|diff --(?:cc|combined) )/.test(line)) {
      throw new Refusal(
        `Line ${at + 1} starts a kind of patch that is not read. Send search/replace blocks or a unified diff.`,
      );
    }
    if (at === this.reply.lines.length - 1 && /^(?:--- (?:"?a\/|\/dev\/null)|diff --?\w*$|@$)/.test(line)) {
      throw new Refusal('The patch is cut off in the header of a diff.');
    }
  }

  /** The name above wins; without one, the patch goes on with the file before it. */
  private currentPath(at: number, what: string): string {
    const { above } = this;
    const isBareWord = /^[\w-]+$/.test(above);
    const path =
      (nameAlone(above) ?? nameInComment(above))?.path ??
      nameInSentence(above) ??
      (isBareWord ? above : this.path);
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
    body.forEach((line, offset) => this.refuseDebris(line, at + 1 + offset));
    const next = (end ?? lines.length) + 1;
    this.prose.push(lines.slice(at, next).join('\n'));
    this.above = '';
    return next;
  }

  private unclosed(path: string | undefined): Refusal {
    return new Refusal(`${path ?? 'The reply'}: a code fence is never closed, so the patch may be cut off.`);
  }
}
