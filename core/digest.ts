import { createHash } from 'node:crypto';

/** A short name for plain data, equal for equal data. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
