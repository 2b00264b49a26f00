/** Characters kept from each end of a long text, unless the caller asks for another size. */
const DEFAULT_KEEP = 512 * 1024;

/** Collects text of any length in bounded memory, by keeping its start and its end. */
export class BoundedText {
  private head = '';
  private tail = '';
  private length = 0;

  constructor(private readonly keep = DEFAULT_KEEP) {}

  push(chunk: string): void {
    this.length += chunk.length;
    const room = this.keep - this.head.length;
    this.head += chunk.slice(0, room);
    this.tail += chunk.slice(room);
    // Trimming only at twice the size keeps the copying linear, however small the chunks are.
    if (this.tail.length > 2 * this.keep) this.tail = this.tail.slice(-this.keep);
  }

  get truncated(): boolean {
    return this.length > 2 * this.keep;
  }

  toString(): string {
    if (!this.truncated) return this.head + this.tail;
    const head = this.head.replace(/[\ud800-\udbff]$/, '');
    const tail = this.tail.slice(-this.keep).replace(/^[\udc00-\udfff]/, '');
    return `${head}\n[… ${this.length - head.length - tail.length} characters left out …]\n${tail}`;
  }
}

/** The text itself, or its first and last `keep` characters with a note of what was left out. */
export function bounded(text: string, keep: number): string {
  const buffer = new BoundedText(keep);
  buffer.push(text);
  return buffer.toString();
}
