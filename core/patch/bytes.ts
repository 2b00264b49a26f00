// Patches and files are handled as strings of bytes, one character to a byte, so that whatever a patch does not
// touch comes back exactly, in any encoding. Only names and messages are decoded.
import { groupBy } from '../group-by';

export const BOM = '\xef\xbb\xbf';

export function byteString(content: string | Uint8Array): string {
  return (typeof content === 'string' ? Buffer.from(content, 'utf8') : Buffer.from(content)).toString(
    'latin1',
  );
}

export function bytesOf(content: string): Buffer {
  return Buffer.from(content, 'latin1');
}

export function decoded(content: string): string {
  return bytesOf(content).toString('utf8');
}

export function isAllCrlf(content: string): boolean {
  return content.includes('\r\n') && !/(?<!\r)\n/.test(content);
}

export function withLf(line: string): string {
  return line.endsWith('\r\n') ? `${line.slice(0, -2)}\n` : line;
}

/** A line that is kept keeps its ending, and a new one takes that of the line in whose place it stands. */
export function withEndingsOf(old: string[], lines: string[]): string[] {
  const places = placesOf(old.map(withLf).toReversed());
  const last = old.findLastIndex((line) => line.endsWith('\n'));
  let at = -1;
  return lines.map((line) => {
    const fromEnd = places.get(withLf(line))?.pop();
    at = fromEnd === undefined ? at + 1 : old.length - 1 - fromEnd;
    return old[Math.min(at, last)]?.endsWith('\r\n') ? line.replace(/\r?\n$/, '\r\n') : line;
  });
}

/** Where each different line occurs. */
export function placesOf(lines: string[]): Map<string, number[]> {
  return groupBy(lines.keys(), (at) => lines[at] ?? '');
}

export function isBlank(line: string): boolean {
  return !/[^ \t\r\n]/.test(line);
}
