// A mask stands for a secret in a file that a model may edit. A patch that repeats the mask gets the value back.
import { createHash } from 'node:crypto';
import { type Span, replaced } from './span';

export const REDACTED = '[redacted]';
export const MASK = /\[redacted:[\da-f]{6}\]/g;

export interface SourceFile {
  path: string;
  text: string;
}

export interface Masked {
  text: string;
  /** What each mask stands for. */
  values: Map<string, string>;
}

/** Each line keeps its number. A mask is named for its place, so it tells nothing of the value, and fits no other file. */
export function masked({ path, text }: SourceFile, spans: Span[]): Masked {
  const values = new Map<string, string>();
  const maskOf = (value: string, at: number) => {
    const mask = `[redacted:${createHash('sha256').update(`${path}:${at}`).digest('hex').slice(0, 6)}]`;
    values.set(mask, value);
    return mask;
  };
  const hide = ({ start, end }: Span) =>
    text.slice(start, end).replace(/\S.*/g, (line, offset: number) => maskOf(line, start + offset));
  return { text: replaced(text, spans, hide), values };
}
