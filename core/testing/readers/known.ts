import type { Reader } from '../output/tally';
import { cargo } from './cargo';
import { go } from './go';
import { jest } from './jest';
import { junitConsole } from './junit-console';
import { maven } from './maven';
import { mocha } from './mocha';
import { nodeSpec } from './node-spec';
import { pytest } from './pytest';
import { tap } from './tap';
import { tsc } from './tsc';
import { unittest } from './unittest';
import { vitest } from './vitest';

export const READERS: Reader[] = [
  pytest,
  unittest,
  nodeSpec,
  tap,
  vitest,
  jest,
  mocha,
  tsc,
  go,
  cargo,
  maven,
  junitConsole,
];
