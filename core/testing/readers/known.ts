import { type Reader, Tally } from '../output/tally';
import { bun } from './bun';
import { cargo } from './cargo';
import { deno } from './deno';
import { go } from './go';
import { gradle } from './gradle';
import { jest } from './jest';
import { junitConsole } from './junit-console';
import { karma } from './karma';
import { maven } from './maven';
import { mocha } from './mocha';
import { nextest } from './nextest';
import { nodeSpec } from './node-spec';
import { playwright } from './playwright';
import { pytest } from './pytest';
import { tap } from './tap';
import { tsc } from './tsc';
import { unittest } from './unittest';
import { vitest } from './vitest';

const READERS: Reader[] = [
  pytest,
  unittest,
  nodeSpec,
  tap,
  vitest,
  jest,
  mocha,
  bun,
  deno,
  playwright,
  karma,
  tsc,
  go,
  cargo,
  nextest,
  maven,
  gradle,
  junitConsole,
];

const ANY_CUE = new RegExp(`^(?:${READERS.flatMap(({ cue }) => cue?.source ?? []).join('|')})`);

/** All the readers of known runners, each at work from its cue on. */
export class KnownRunners {
  private readonly tallies: Tally[] = [];
  private readonly all = READERS.map((reader) => {
    const tally = new Tally(reader.runner, this.tallies);
    this.tallies.push(tally);
    return { tally, cue: reader.cue && new RegExp(`^(?:${reader.cue.source})`), read: reader.start(tally) };
  });
  private readonly working = this.all.filter(({ cue }) => !cue);

  /** Says whether the line was part of a failure's report. */
  read(line: string): boolean {
    if (ANY_CUE.test(line)) this.wake(line);
    let taken = false;
    for (const { read, tally } of this.working) {
      read(line);
      if (tally.tookLine()) taken = true;
    }
    return taken;
  }

  recognised(): Tally[] {
    const found = this.tallies.filter((tally) => tally.recognised && !tally.isStray);
    // nextest passes on what each failing test's own harness printed.
    const isNextest = found.some(({ runner }) => runner === 'nextest');
    return found.filter(({ runner }) => !isNextest || runner !== 'cargo');
  }

  private wake(line: string): void {
    for (const reader of this.all) {
      if (!reader.cue?.test(line)) continue;
      reader.cue = undefined;
      this.working.push(reader);
    }
  }
}
