import { realpathSync, statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { globSync } from 'tinyglobby';
import { digestOf } from '../digest';
import { BoundedText } from '../process/bounded';
import { type ShellResult, runShell } from '../process/shell';
import { dropBytecode, dropStaleBuilds } from './caches';
import type { CombinedReading } from './combine';
import { SHORTFALL } from './coverage';
import { invocationOf } from './invocation';
import { OutputReader } from './read';
import { locate, sourceIdentifier } from './sources';
import type { Wanted } from './targets';
import type { TestReading, TestRun } from './types';

export interface TestOptions {
  root: string;
  command: string;
  /** A glob of the JUnit XML files that the tests write. */
  report?: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Every file that the run has written or restored so far. */
  touched: string[];
  /** The tests to run. Where the runner cannot select them, or finds none of them, all are run. */
  only?: Wanted[];
  /** `CI` is left as it is, where it is otherwise set so that no runner watches or asks. */
  withoutCi?: boolean;
  /** Turborepo and Nx run every task, where they would replay those that have passed on the same files. */
  uncached?: boolean;
  /** After a step of the command has failed, `runSuite` runs the later ones too. */
  goesOn?: boolean;
}

/** What launchers say when the runner itself is missing, or has no project to work on. */
const CANNOT_START = [
  /^npm (?:error|ERR!) (?:Missing script|missing script|code ENOENT|could not determine executable|npx canceled)/m,
  /ERR_PNPM_NO_(?:SCRIPT|IMPORTER)|^error (?:Command|Script) .*not found|^error: Script not found|Couldn't find a script named/m,
  /python[\w.]*: (?:No module named|can't open file)/i,
  /^ERROR: (?:usage: |file or directory not found)/m,
  /^make: \*\*\* No (?:rule to make target '[\w-]+'\.|targets)|^make: \*\*\* \[.*\] Error 127$/m,
  /^error: (?:could not find `Cargo.toml`|no such command|rustup could not choose)/m,
  /^go: (?:cannot find main module|go.mod file not found)|does not contain main module/m,
  /there is no POM in this directory|JAVA_HOME .*not (?:defined correctly|set)/,
  /\(y\/n\)|\[y\/n\]|Type 'yes'|Ok to proceed\?|is not a (?:tty|terminal)/i,
  /^Could not find '.*'$|^(?:\S*sh: )(?:\d+: )?(?:cannot open|Can't open) /m,
  /^Error: Cannot find module .*\n(?: +at .*\n)+ +code: 'MODULE_NOT_FOUND',\n +requireStack: \[\]/m,
];
/** Errors that only selecting causes: a missed coverage threshold, or a module without the selected tests. */
const TOO_FEW = /coverage.*(?:threshold|not reached|not met|fail-under)|No tests found for given includes/i;
const WATCHING =
  /watching for|waiting for (?:file )?changes|watch (?:usage|mode)|press \S+ to |^TOTAL: \d+ |Executed (\d+) of \1\b/im;
/** What Go and pytest are asked to add about tests that pass, which would crowd the failures out of a bounded output. */
const CHATTER = /^(?:PASSED \S+::|=== (?:RUN|PAUSE|CONT) | *--- PASS: ).*\n/gm;

/** Runs the project's tests once. The fingerprint sees all of the output, however little of it is kept. */
export async function runTests(options: TestOptions): Promise<TestRun> {
  const { root, timeoutMs, signal, touched } = options;
  dropStaleBuilds(root, touched);
  dropBytecode(root, touched, options.env);
  const invocation = invocationOf(root, options.command, options.env, options);
  const { command, env, bails, selected } = invocation;
  const report = options.report ?? invocation.report;
  const oldReports = reportsIn(root, report);
  const reader = new OutputReader([root, realpathSync.native(root)]);
  const kept = new BoundedText();
  let lastOutput = 0;
  const onOutput = (chunk: string) => {
    lastOutput = performance.now();
    reader.push(chunk);
    kept.push(chunk.replace(CHATTER, ''));
  };

  const started = performance.now();
  const running = runShell(command, { cwd: root, env, timeoutMs, signal, mergeOutput: true, onOutput });
  // An attempt's bytecode must not outlive a restore either, and decide the user's own next run.
  const result = await running.finally(() => dropBytecode(root, touched, env));
  const ms = Math.round(performance.now() - started);

  for (const [path, stamp] of reportsIn(root, report)) {
    if (oldReports.get(path) !== stamp) await reader.addReport(path);
  }
  await locate(root, reader.failures());
  const { timedOut } = result;
  const message = `The tests did not end within ${timeoutMs / 1000} seconds.`;
  const timeOut = timedOut ? { message, stillPrinting: lastOutput - started > 0.75 * timeoutMs } : undefined;
  const output = stripVTControlCharacters(kept.toString() || result.output);
  const reading = reader.finish({ failed: result.exitCode !== 0, timeOut, identify: sourceIdentifier(root) });
  const failsOnNoTest =
    !timedOut && reading.counts?.failed === 0 && reading.failures.every(({ kind }) => kind === 'crash');
  if (failsOnNoTest && !options.withoutCi && output.includes('Obsolete snapshots found'))
    return runTests({ ...options, withoutCi: true });
  const exitCode = selected && failsOnNoTest && TOO_FEW.test(output) ? 0 : result.exitCode;
  const status = statusOf({ ...result, exitCode, output }, reading);
  if (selected && (status === 'empty' || status === 'broken'))
    return runTests({ ...options, only: undefined });
  const shortfalls = (exitCode !== 0 && output.match(SHORTFALL)) || undefined;
  const facts = { status, exitCode, timedOut, output, ms, selected, ...(shortfalls && { shortfalls }) };
  return { ...settled(reading, { exitCode, bails }), ...facts };
}

/** A report left by an earlier run says nothing about this one, so each is stamped. */
function reportsIn(root: string, glob: string | undefined): Map<string, string> {
  const paths = glob
    ? globSync(glob, { cwd: root, absolute: true, dot: true, ignore: '**/node_modules' })
    : [];
  return new Map(paths.sort().map((path) => [path, String(statSync(path, { bigint: true }).ctimeNs)]));
}

function statusOf(
  { exitCode, timedOut, notStarted, output }: ShellResult,
  reading: CombinedReading,
): TestRun['status'] {
  const { counts, failures, passed, foundNoTests } = reading;
  if (timedOut) return WATCHING.test(output.slice(-400)) ? 'broken' : 'failed';
  if (exitCode === 0)
    return counts?.passed === 0 && counts.failed === 0 && passed.length === 0 ? 'empty' : 'passed';
  const sawTests = passed.length > 0 || !!counts?.passed || failures.some(({ kind }) => kind !== 'crash');
  if (!sawTests && (notStarted || CANNOT_START.some((pattern) => pattern.test(output)))) return 'broken';
  return foundNoTests ? 'empty' : 'failed';
}

/** The reading, corrected by what the exit code and the command add to it. */
function settled(reading: CombinedReading, run: { exitCode: number | null; bails: boolean }): TestReading {
  if (run.exitCode === 0) {
    // Words such as "fail" in a passing run are only words, unless a known runner's own totals agree.
    const stillFailing = reading.runner !== 'generic' && !!reading.counts?.failed;
    return stillFailing ? reading : { ...reading, failures: [], complete: true, cutShort: false };
  }
  const fingerprint = digestOf([reading.fingerprint, String(run.exitCode)]);
  return { ...reading, fingerprint, ...(run.bails && { complete: false, cutShort: true }) };
}
