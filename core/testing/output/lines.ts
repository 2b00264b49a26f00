import { stripVTControlCharacters } from 'node:util';
import { escaped } from '../names';

/** Longer lines are read in pieces, which bounds both the memory and the work of any pattern. */
const LONGEST_RAW_LINE = 65_536;
const LONGEST_LINE = 2048;

/** Turns a stream of output into lines without colours and without the project's root, however it is chunked. */
export class Lines {
  private pending = '';
  private readonly withoutRoot: (text: string) => string;

  constructor(
    roots: string[],
    private readonly onLine: (line: string) => void,
  ) {
    this.withoutRoot = rootRemover(roots);
  }

  push(chunk: string): void {
    const parts = chunk.split(chunk.includes('\r') ? /\r?\n|\r(?!$)/ : '\n');
    const last = parts.pop() ?? '';
    // A carriage return at the end of a chunk waits to see whether a line feed follows.
    if (this.pending.endsWith('\r') && chunk !== '') {
      this.pending = this.pending.slice(0, -1);
      if (!chunk.startsWith('\n')) this.end();
    }
    for (const part of parts) {
      this.append(part);
      this.end();
    }
    this.append(last);
  }

  /** Ends the line in hand. */
  end(): void {
    this.emit(this.pending);
    this.pending = '';
  }

  private append(text: string): void {
    this.pending += text;
    while (this.pending.length > LONGEST_RAW_LINE) {
      this.emit(this.pending.slice(0, LONGEST_RAW_LINE));
      this.pending = this.pending.slice(LONGEST_RAW_LINE);
    }
  }

  private emit(raw: string): void {
    const line = this.withoutRoot(raw.includes('\x1b') ? withoutColours(raw) : raw).trimEnd();
    if (line.length <= LONGEST_LINE) return this.onLine(line);
    for (let at = 0; at < line.length; at += LONGEST_LINE) this.onLine(line.slice(at, at + LONGEST_LINE));
  }
}

function withoutColours(text: string): string {
  // terminfo's reset may end with a "shift in" character, which is no escape sequence.
  return stripVTControlCharacters(text).replaceAll('\x0f', '');
}

/** Makes paths under a root relative, in every spelling that runners print. */
export function rootRemover(roots: string[]): (text: string) => string {
  const spellings = roots
    .map((root) => root.replace(/[\\/]+$/, ''))
    .filter(Boolean)
    .flatMap((root) => {
      const slashed = root.replaceAll('\\', '/');
      return [root, slashed, slashed.replace(/[^!-~]+/gu, percentEncoded), root.replaceAll('\\', '\\\\')];
    });
  const distinct = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const anyRoot = distinct.map(escaped).join('|');
  const pattern = new RegExp(`(?:file:///?)?(?<![\\w.-])(?:${anyRoot})(?:([\\\\/]+)|(?![\\w-]))`, 'g');
  return (text) =>
    distinct.some((root) => text.includes(root))
      ? text.replace(pattern, (_, slash) => (slash ? '' : '.'))
      : text;
}

function percentEncoded(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}

/** A copy that does not keep alive the chunk that the text was cut from. */
export function detached(text: string, longest: number): string {
  return Buffer.from(text.slice(0, longest)).toString();
}
