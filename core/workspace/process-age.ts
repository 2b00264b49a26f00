import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** An answer is used this long, since PowerShell takes half a second to give one. */
const REMEMBERED_MS = 10_000;
const answers = new Map<number, { asked: number; started?: number }>();

/** When a process started, to a second or two, on a system without `/proc`. Undefined if the system does not say. */
export function startTimeOf(pid: number): number | undefined {
  const known = answers.get(pid);
  if (known && Date.now() - known.asked < REMEMBERED_MS) return known.started;
  const asked = Date.now();
  const [program, ...args] = ageCommand(pid);
  const { stdout } = spawnSync(program, args, {
    encoding: 'utf8',
    timeout: REMEMBERED_MS,
    windowsHide: true,
  });
  const seconds = secondsOf(stdout ?? '');
  const started = seconds === undefined ? undefined : asked - 1000 * seconds;
  answers.set(pid, { asked, started });
  return started;
}

function ageCommand(pid: number): [string, ...string[]] {
  if (process.platform !== 'win32') return ['/bin/ps', '-o', 'etime=', '-p', String(pid)];
  const shell = join(
    process.env.SystemRoot ?? 'C:\\Windows',
    'System32/WindowsPowerShell/v1.0/powershell.exe',
  );
  const started = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToUniversalTime()`;
  return [shell, '-NoProfile', '-Command', `[int]([DateTime]::UtcNow - ${started}).TotalSeconds`];
}

/** Reads `[[[days-]hours:]minutes:]seconds`. */
export function secondsOf(age: string): number | undefined {
  if (!/^\d+([-:]\d+)*$/.test(age.trim())) return undefined;
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.trim().split(/[-:]/).map(Number).reverse();
  return seconds + 60 * (minutes + 60 * (hours + 24 * days));
}
