export interface Failure {
  /** `load`: a file, build or shared set-up failed, so its tests did not run. `crash`: the run itself broke off. */
  kind: 'test' | 'load' | 'crash';
  /** The runner's name for the test; for a load or compile error, the file. */
  test: string;
  exception: string | null;
  assertion: string;
  /** One of a test's subtests failed, and the first line of `assertion` says which. */
  isSubtest?: boolean;
  /** The test is a whole program: a digest of what it printed apart from passes, and whether it gave totals. */
  program?: { printed: string; hasEnded: boolean };
  /** How many lines did not fit in `assertion`. */
  linesCut?: number;
  /** Where it points inside the project, innermost first. Not part of the fingerprint. */
  locations: { file: string; line: number }[];
}

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

/** What a test runner's output says. */
export interface TestReading {
  runner: string;
  fingerprint: string;
  failures: Failure[];
  /** Test names, as far as the output gives them. */
  passed: string[];
  skipped: string[];
  /** The runner's own totals, or `null` when the output gives none. */
  counts: Counts | null;
  /** False when a load error, a crash, a time-out or a stop at the first failure kept tests from running. */
  complete: boolean;
  /** The run ended early, so even tests outside the files that failed to load may not have run. */
  cutShort: boolean;
  /** The names of the failures whose tests did not run. A checker's findings are not among them. */
  unloaded?: string[];
  /** Digests of what was printed of an unknown runner's failing tests, each of which may be a program of many cases. */
  printed?: string[];
}

export interface TestRun extends TestReading {
  /** `empty`: the output shows that no test ran. `broken`: the command could not start. */
  status: 'passed' | 'failed' | 'empty' | 'broken';
  exitCode: number | null;
  timedOut: boolean;
  /** The runner's lines about the coverage thresholds that were missed. */
  shortfalls?: string[];
  /** Bounded: the start and the end of a long output. */
  output: string;
  ms: number;
  /** Only some tests were run, so it compares only with another run of the same ones. */
  selected?: boolean;
  /** The command exits with 0, but its runner reports failures, and its exit code may not be the runner's. */
  isMasked?: boolean;
  /** The command's tests and type checks that a failure kept from running, in words. */
  hidden?: string[];
}

export interface TestComparison {
  /** `null`: the output gives no evidence either way. */
  brokeAny: boolean | null;
  fixedAny: boolean;
  broken: string[];
  fixed: string[];
  /** Why a later result cannot be trusted: tests that failed before are now skipped or gone. */
  vanished?: string;
  /** Why it needs a look, short of that: tests that passed, or some cases of a test, no longer run. */
  lost?: string;
  /** Tests that no longer run under their names, while as many new ones do. */
  renamed?: string[];
}
