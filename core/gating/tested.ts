// The tests' results for the latest states of the tree, so that none is tested twice.
import { posix } from 'node:path';
import { digestOf } from '../digest';
import type { Rules } from './rules';
import { isJudgedFile } from './subject';
import type { Tested } from './try-tests';
import type { TestRun } from '../testing/types';
import type { Span, Workspace } from '../workspace/types';
import { hooksFolder, readStored, writeStored } from '../track/hook-state';

const MOST_RESULTS = 6;
/** What is not in a checkpoint, such as a database server or the installed packages, drifts. */
const LIFETIME_MS = 2 * 3_600_000;

interface Result {
  checkpoint: string;
  /** A digest of how the tests were run. */
  how: string;
  at: number;
  run: TestRun;
}

/** Of the files that git ignores, `.env` and its like count too. */
export async function isSameState(workspace: Workspace, from: string, to: string): Promise<boolean> {
  const changes = await workspace.changes(from, to);
  return changes.every((file) => !isJudgedFile(file) && !posix.basename(file.path).startsWith('.env'));
}

export class TestResults {
  private readonly file: string;
  private readonly how: string;

  constructor(
    private readonly workspace: Workspace,
    prefix: string,
    { settings: { test, test_report, setup } }: Rules,
  ) {
    this.file = hooksFolder(workspace.root, 'tested.json');
    this.how = digestOf([prefix, test, test_report, setup]);
  }

  private all(): Result[] {
    const results = readStored<{ format: number; results: Result[] }>(this.file)?.results ?? [];
    return results.filter(({ at }) => Date.now() - at < LIFETIME_MS);
  }

  async known({ from, to }: Span): Promise<Tested> {
    const kept = new Set((await this.workspace.list()).map(({ id }) => id));
    const results = this.all().filter(({ how, checkpoint }) => how === this.how && kept.has(checkpoint));
    const at = async (state: string) => {
      for (const { checkpoint, run } of results)
        if (await isSameState(this.workspace, checkpoint, state)) return run;
      return undefined;
    };
    return { before: await at(from), after: await at(to) };
  }

  /** Keeps those that were not known. The output, which is not redacted, is left out. */
  keep({ from, to }: Span, tested: Tested, known: Tested): void {
    const sides = [
      [to, 'after'],
      [from, 'before'],
    ] as const;
    const fresh = sides.flatMap(([checkpoint, side]) => {
      const run = tested[side];
      const isNew = run && run !== known[side] && run.status !== 'broken';
      return isNew ? { checkpoint, how: this.how, at: Date.now(), run: { ...run, output: '' } } : [];
    });
    if (fresh.length > 0)
      writeStored(this.file, { results: [...fresh, ...this.all()].slice(0, MOST_RESULTS) });
  }
}
