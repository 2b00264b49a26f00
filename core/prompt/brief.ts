import type { TestRun } from '../testing/types';
import type { Repository } from './look-up';

type Definition = { file: string; name: string };

/** What a Cog is told of a plan's task. */
interface Task {
  description: string;
  files: string[];
  symbols: Definition[];
  creates: { files: string[]; symbols: Definition[] };
}

export interface Tried {
  cog: string;
  summary: string;
  diff: string;
  result: string;
}

/** What a Cog is to be told. */
export interface Brief extends Repository {
  goal?: string;
  task?: Task;
  frames: string[];
  testCommand: string;
  /** How the tests fail on the tree as it stands. */
  failure?: TestRun;
  /** About the last attempt. */
  feedback?: string;
  /** Earlier attempts, oldest first. */
  tried: Tried[];
}
