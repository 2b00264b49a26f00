import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import { codeOf } from '../core/faults';

export const colour = picocolors.createColors(
  !process.env.NO_COLOR && process.stdout.isTTY === true && process.env.TERM !== 'dumb',
);

// A reader that leaves early, such as `head`, is no fault, and must not end a run halfway through a restore.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') throw error;
});

/** Text from a file, a test or a model, made unable to steer the terminal. Line breaks and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

export function printError(message: string, json: boolean): void {
  if (json) printJson({ error: message });
  process.stderr.write(`gatehouse: ${plain(message)}\n`);
}
