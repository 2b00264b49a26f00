import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../faults';
import { unless } from '../disk';
import { projectHome } from '../home';

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
export const PRIVATE_FILE = { mode: 0o600 } as const;

const LOG_NAME = /^([\w-]+)\.jsonl$/;

/** The logs lie side by side, so that one watch on this folder sees every run move. */
export function runsFolder(root: string): string {
  return join(projectHome(root), 'runs');
}

export interface RunPaths {
  log: string;
  /** Holds everything but the log. */
  folder: string;
  attachments: string;
  kept: string;
  summary: string;
}

export function runPaths(runs: string, run: string): RunPaths {
  if (runOfLog(`${run}.jsonl`) === undefined) throw new Fault(`\`${run}\` is not the id of a run.`);
  const folder = join(runs, run);
  return {
    log: `${folder}.jsonl`,
    folder,
    attachments: join(folder, 'attachments'),
    kept: join(folder, 'kept'),
    summary: join(folder, 'summary.json'),
  };
}

export function pathsOf(root: string, run: string): RunPaths {
  return runPaths(runsFolder(root), run);
}

export function runOfLog(fileName: string): string | undefined {
  return LOG_NAME.exec(fileName)?.[1];
}

export function runsIn(runs: string): string[] {
  return (unlessMissing(() => readdirSync(runs)) ?? []).flatMap((name) => runOfLog(name) ?? []);
}

/** Also those that have a folder but no log. */
export function runsBegunIn(runs: string): Set<string> {
  const names = unlessMissing(() => readdirSync(runs)) ?? [];
  return new Set(names.flatMap((name) => runOfLog(name) ?? runOfLog(`${name}.jsonl`) ?? []));
}

/** Undefined if the file is missing: another process may expire a run at any moment. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  return unless(['ENOENT'], read);
}
