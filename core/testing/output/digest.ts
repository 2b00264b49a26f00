/**
 * A running 64-bit hash of lines, in constant memory. It guards against accidents, not attacks, and is several
 * times faster per line than a call into `node:crypto`.
 */
export class Digest {
  private high = 0;
  private low = 0;

  /** Adds text whose place in the sequence matters. */
  append(text: string): void {
    this.high = Math.imul(this.high, 0x2c1b3c6d) ^ (this.low >>> 7);
    this.low = Math.imul(this.low, 0x297a2d39) ^ (this.high >>> 11);
    this.include(text);
  }

  /** Adds text whose place does not matter: any order of calls gives the same result. */
  include(text: string): void {
    let high = 0x6a09e667;
    let low = 0x3c6ef372;
    for (let at = 0; at < text.length; at += 2) {
      const code = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0);
      high = Math.imul(high ^ code, 0x85ebca6b);
      high ^= high >>> 15;
      low = Math.imul(low ^ code, 0xc2b2ae35);
      low ^= low >>> 13;
    }
    this.high = (this.high + Math.imul(high ^ (low >>> 16), 0x27d4eb2f)) | 0;
    this.low = (this.low + Math.imul(low ^ (high >>> 14), 0x165667b1)) | 0;
  }

  copy(): Digest {
    return Object.assign(new Digest(), this);
  }

  toString(): string {
    return `${this.high}.${this.low}`;
  }
}
