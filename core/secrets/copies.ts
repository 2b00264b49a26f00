// Finds known values in a text, however they are encoded, and also when only a piece of one is there.
import { looksRandom } from './looks';
import type { Span } from './span';

export interface Known {
  value: string;
}

export interface Copy<Secret> extends Span {
  secret: Secret;
  /** How much of the value it holds, from 0 to 1. */
  share: number;
}

const SHORTEST_VALUE = 6;
const SHORTEST_CUT = 8;
const SHORTEST_PIECE = 12;
/** How many values are indexed under one stretch. A further value is still found by its other stretches. */
const MOST_ALIKE = 32;
const CUT = /\.{3}|…|\*{3}/;
const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Within longer data a value can start at any byte of a group of three, and its edges depend on its neighbours. */
function inBase64(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((shift) => {
    const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
    const own = [Math.ceil((shift * 4) / 3), Math.floor((shifted.length * 4) / 3)];
    return [shifted.toString('base64').slice(...own), shifted.toString('base64url').slice(...own)];
  });
}

function spellings(value: string): Set<string> {
  const bytes = Buffer.from(value);
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const hex = bytes.toString('hex');
  return new Set([
    value,
    inJson(value),
    inJson(inJson(value)),
    value.replace(/['\\]/g, '\\$&'),
    value.replace(/[&<>"']/g, (one) => HTML[one] ?? one),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': value }).toString().slice(1),
    hex,
    hex.toUpperCase(),
    hex.replace(/..(?!$)/g, '$& '),
    ...inBase64(bytes),
  ]);
}

/**
 * Whether a match is a copy of the secret. A part of it must not be ordinary text, and a plain word must match
 * whole.
 */
function counts(text: string, { start, end }: Span, spelling: string): boolean {
  const piece = text.slice(start, end);
  const [before, after] = [text.slice(Math.max(start - 3, 0), start), text.slice(end, end + 3)];
  if (piece === spelling)
    return !/^(?:[a-z]+|\d+)$/.test(piece) || !(/(?<!\\)[a-z\d]$/i.test(before) || /^[a-z\d]/i.test(after));
  const isCutShort =
    (spelling.startsWith(piece) && CUT.test(after)) || (spelling.endsWith(piece) && CUT.test(before));
  if (piece.length < SHORTEST_PIECE) return isCutShort && piece.length >= SHORTEST_CUT;
  return isCutShort || looksRandom(piece) || (piece.length >= 16 && piece.length > spelling.length * 0.7);
}

/** An index of every short stretch of the values, so that a text is read once however many there are. */
export class Copies<Secret extends Known = Known> {
  private readonly values = new Set<string>();
  private readonly stretches = new Map<string, { secret: Secret; spelling: string; at: number }[]>();

  constructor(secrets: Secret[] = []) {
    for (const secret of secrets) this.add(secret);
  }

  add(secret: Secret): void {
    if (secret.value.length < SHORTEST_VALUE || this.values.has(secret.value)) return;
    this.values.add(secret.value);
    for (const spelling of spellings(secret.value)) {
      // Indexing every third position is enough: any piece that is long enough to count holds one such stretch.
      for (let at = 0; at + SHORTEST_VALUE <= spelling.length; at += SHORTEST_CUT - SHORTEST_VALUE + 1) {
        const stretch = spelling.slice(at, at + SHORTEST_VALUE);
        // Padding would match at every place of other padding.
        if (/^(.{1,3})\1+$/.test(stretch)) continue;
        const alike = this.stretches.get(stretch) ?? [];
        if (alike.length < MOST_ALIKE) alike.push({ secret, spelling, at });
        this.stretches.set(stretch, alike);
      }
    }
  }

  in(text: string): Copy<Secret>[] {
    const copies: Copy<Secret>[] = [];
    if (this.values.size === 0) return copies;
    const readUpTo = new Map<string, number>();
    for (let index = 0; index + SHORTEST_VALUE <= text.length; index++) {
      const alike = this.stretches.get(text.slice(index, index + SHORTEST_VALUE));
      if (!alike) continue;
      for (const { secret, spelling, at } of alike) {
        if (index < (readUpTo.get(spelling) ?? 0)) continue;
        const origin = index - at;
        const agrees = (place: number) =>
          text[place] !== undefined && text[place] === spelling[place - origin];
        let [start, end] = [index, index + SHORTEST_VALUE];
        while (agrees(start - 1)) start--;
        while (agrees(end)) end++;
        if (!counts(text, { start, end }, spelling)) continue;
        copies.push({ start, end, secret, share: (end - start) / spelling.length });
        readUpTo.set(spelling, end - SHORTEST_VALUE + 1);
      }
    }
    return copies;
  }
}
