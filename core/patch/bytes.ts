// Patches and files are handled as strings of bytes, one character to a byte, so that whatever a patch does not
// touch comes back exactly, in any encoding. Only names and messages are decoded.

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

/** Each line with its line break. The last may have none. */
export function linesOf(content: string): string[] {
  return content.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function isAllCrlf(content: string): boolean {
  return content.includes('\r\n') && !/(?<!\r)\n/.test(content);
}

export function withCrlf(content: string): string {
  return content.replace(/\r?\n/g, '\r\n');
}

export function isBlank(line: string): boolean {
  return !/[^ \t\r\n]/.test(line);
}
