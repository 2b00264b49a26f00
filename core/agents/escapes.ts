// The escapes that shells, sed and scripts have in common.
const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** What a backslash and this sign stand for. */
export const escapedBy = (sign: string) => CONTROLS[sign] ?? sign;

export const withoutEscapes = (text: string) =>
  text.replace(/\\([ntr\\'"`])/g, (_, sign: string) => escapedBy(sign));
