import { type SpawnOptions, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { BoundedText } from './bounded';
import { INSIDE_VARIABLE } from './inside';
import { namesMissingProgram } from './needs';
import { outputPipes } from './pipes';
import { startWatchdog } from './watchdog';

export interface ShellOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
}

export interface ShellExit {
  /** `null` when a signal ended the command, or when it never started. */
  exitCode: number | null;
  /** Why the shell itself could not be started. */
  error?: Error;
}

export interface Shell {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves, and never rejects, once the command has exited and everything that it started is gone. */
  exited: Promise<ShellExit>;
  stop(): Promise<void>;
}

export interface RunOptions extends ShellOptions {
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Sends stderr to stdout, which keeps the order in which the command wrote them. */
  mergeOutput?: boolean;
  onOutput?(chunk: string, stream: 'stdout' | 'stderr'): void;
}

export interface ShellResult {
  exitCode: number | null;
  timedOut: boolean;
  /** The shell could not find or execute the command. */
  notStarted: boolean;
  /** Each keeps the first and last 512K characters of a longer output. */
  stdout: string;
  stderr: string;
  output: string;
}

/** How long to wait for the rest of the output, in case a process that could not be ended holds a pipe open. */
const DRAIN_MS = 2000;
/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Starts a command that is talked to over its stdin and stdout. */
export function startShell(command: string, options: ShellOptions): Shell {
  return launch(command, options, {});
}

/** Runs a command to its end. Rejects with the signal's reason on abort, once the processes are gone. */
export async function runShell(command: string, options: RunOptions): Promise<ShellResult> {
  const { signal, input, mergeOutput } = options;
  signal?.throwIfAborted();
  const shell = launch(command, options, { finiteInput: true, mergeOutput });
  const text = { stdout: new BoundedText(), stderr: new BoundedText(), output: new BoundedText() };
  const closed = (['stdout', 'stderr'] as const).map((name) => {
    shell[name].setEncoding('utf8').on('data', (chunk: string) => {
      text[name].push(chunk);
      text.output.push(chunk);
      options.onOutput?.(chunk, name);
    });
    return new Promise((resolve) => shell[name].once('close', resolve));
  });
  shell.stdin.end(input);

  let timedOut = false;
  const stop = () => void shell.stop();
  const timeOut = () => {
    timedOut = true;
    stop();
  };
  const timer = setTimeout(timeOut, Math.min(options.timeoutMs, LONGEST_TIMER_MS));
  signal?.addEventListener('abort', stop);
  const { exitCode, error } = await shell.exited;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  await drain(shell, Promise.all(closed));
  signal?.throwIfAborted();

  const output = error?.message ?? text.output.toString();
  return {
    // A command may answer the request to stop with exit 0, which is no success.
    exitCode: timedOut ? null : exitCode,
    timedOut,
    notStarted: !timedOut && (error !== undefined || shellRefused(command, options, exitCode, output)),
    stdout: text.stdout.toString(),
    stderr: error?.message ?? text.stderr.toString(),
    output,
  };
}

async function drain({ stdout, stderr }: Shell, closed: Promise<unknown>): Promise<void> {
  const timer = setTimeout(() => setImmediate(() => [stdout.destroy(), stderr.destroy()]), DRAIN_MS);
  await closed;
  clearTimeout(timer);
}

/** cmd.exe exits with 1 and complains in the user's language, so on Windows the program is looked for. */
function shellRefused(
  command: string,
  place: ShellOptions,
  exitCode: number | null,
  output: string,
): boolean {
  if (process.platform !== 'win32') return exitCode === 126 || exitCode === 127;
  return exitCode === 9009 || (exitCode === 1 && namesMissingProgram(output, command, place));
}

/** VS Code writes `c:`. A tool that started there loads its modules twice, once under each spelling. */
export function withUpperDrive(path: string): string {
  return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

interface Wiring {
  finiteInput?: boolean;
  mergeOutput?: boolean;
}

function launch(command: string, { cwd, env: given }: ShellOptions, wiring: Wiring): Shell {
  const env = { ...given, [INSIDE_VARIABLE]: '1' };
  const pipes = outputPipes();
  const watchdog = startWatchdog();
  const [out, err] = pipes;
  const stdio: SpawnOptions['stdio'] = ['pipe', out?.writeEnd ?? 'pipe', err?.writeEnd ?? 'pipe'];
  try {
    const child =
      process.platform === 'win32'
        ? spawn(command, { cwd: withUpperDrive(cwd), env, stdio, shell: true, windowsHide: true })
        : spawn('/bin/sh', ['-c', wrapper(watchdog.markScript, wiring), 'sh', command], {
            cwd,
            env,
            stdio,
            detached: true,
          });
    if (child.pid !== undefined) watchdog.watch(child.pid);
    const exited = new Promise<ShellExit>((resolve) => {
      child.once('exit', (exitCode) => resolve({ exitCode }));
      child.once('error', (error) => resolve({ exitCode: null, error }));
    }).then((exit) => watchdog.endTree(true).then(() => exit));
    return {
      // A command is free to leave its input unread.
      stdin: (child.stdin ?? new PassThrough()).on('error', () => {}),
      stdout: out?.reader ?? child.stdout ?? new PassThrough().end(),
      stderr: err?.reader ?? child.stderr ?? new PassThrough().end(),
      exited,
      async stop() {
        await watchdog.endTree(false);
        child.kill('SIGKILL');
        await exited;
      },
    };
  } catch (error) {
    void watchdog.endTree(true);
    for (const pipe of pipes) pipe.reader.destroy();
    throw error;
  } finally {
    for (const pipe of pipes) closeSync(pipe.writeEnd);
  }
}

/** The command is the wrapper's argument, never part of its text. `cat` makes `/dev/stdin` a real pipe. */
function wrapper(markScript: string, { finiteInput, mergeOutput }: Wiring): string {
  return `${markScript} ${finiteInput ? 'command -p cat |' : 'exec'} /bin/sh -c "$1" ${mergeOutput ? '2>&1' : ''}`;
}
