// Which files a person has saved. An editor notes this in a file, so that the hooks can read it.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, signatureOf, statIfThere } from '../disk';
import { stateHome } from '../home';
import { writeJson } from '../write-whole';

const MOST_FILES = 200;
/** The times of files lag the clock by up to one tick of the kernel. */
const TICK_MS = 16;

/** The latest save of a file. Times are in milliseconds. */
interface Save {
  file: string;
  at: number;
  signature: string;
  /** When anything but the editor last wrote the file before that. */
  foreign: number;
}

const notesFile = () => join(stateHome(), 'saves.json');
const readSaves = () => readJson<Save[]>(notesFile()) ?? [];

/** For an editor that is about to save this file. It calls the result once it has. */
export function beforeSave(path: string): () => void {
  const realStats = () => statIfThere(path) && statIfThere(realpathSync.native(path));
  const before = realStats();
  return () => {
    const after = realStats();
    if (!after) return;
    const file = realpathSync.native(path);
    const saves = readSaves();
    const last = saves.find((save) => save.file === file);
    const foreign = before && last?.signature === signatureOf(before) ? last.foreign : (before?.ctimeMs ?? 0);
    const save = { file, at: Date.now(), signature: signatureOf(after), foreign };
    const kept = [save, ...saves.filter((other) => other !== last)].slice(0, MOST_FILES);
    writeJson(notesFile(), kept);
  };
}

/** The files that were saved since this time: `alone` if nothing else has written them since, or else `too`. */
export function savesSince(time: number): Map<string, 'alone' | 'too'> {
  const saves = readSaves().filter(({ at }) => at >= time);
  return new Map(
    saves.map(({ file, signature, foreign }) => {
      const stats = statIfThere(file);
      return [file, foreign < time - TICK_MS && stats && signatureOf(stats) === signature ? 'alone' : 'too'];
    }),
  );
}
