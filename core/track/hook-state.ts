// The files under `hooks/`: conversations, and the tests' latest results, which `gate` shares.
import { join } from 'node:path';
import { readJson } from '../disk';
import { Fault } from '../faults';
import { projectHome } from '../home';
import { writeJson } from '../write-whole';

export const CONVERSATION_FORMAT = 1;

export function hooksFolder(top: string, ...names: string[]): string {
  return join(projectHome(top), 'hooks', ...names);
}

/** Undefined for a file that is missing, or that a power cut left unreadable. */
export function readStored<T extends { format: number }>(file: string): T | undefined {
  const stored = readJson<T>(file);
  if (!stored?.format) return undefined;
  if (stored.format <= CONVERSATION_FORMAT) return stored;
  throw new Fault(
    `${file} has format ${stored.format}, and this Gatehouse reads format ${CONVERSATION_FORMAT}. Update Gatehouse.`,
  );
}

export function writeStored(file: string, value: object): void {
  writeJson(file, { ...value, format: CONVERSATION_FORMAT });
}
