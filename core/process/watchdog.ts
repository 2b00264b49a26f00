import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { parse } from 'node:path';

/**
 * Ends a command's processes once its own stdin closes. Gatehouse closes it on purpose, and the system closes it
 * when Gatehouse dies, so a time-out, a normal exit and `kill -9` all take the same path.
 */
export interface Watchdog {
  /** Shell code for the command to start with, by which the watchdog knows its descendants. */
  markScript: string;
  watch(pid: number): void;
  /** Resolves when the processes are gone. `exited` says that the command's own process already is. */
  endTree(exited: boolean): Promise<void>;
}

// A daemon leaves its process group and its parent, so neither finds it. On Linux the mark is the limit on file
// locks: every descendant inherits it, even under `env -i`, and the kernel has not enforced it since 2.4.25.
// Other systems get the process group and whatever descends from it.
const POSIX_SCRIPT = `
trap '' HUP INT TERM
mark=$1
read -r group
read -r _
members() {
  if [ -r /proc/self/limits ]; then
    for file in $(grep -ls "^Max file locks  *$mark " /proc/[0-9]*/limits); do
      folder=\${file%/limits}
      grep -qs '^State:.[^ZX]' "$folder"/task/*/status && echo "\${folder#/proc/}"
    done
  else
    ps -A -o pid= -o ppid= -o pgid= -o stat= | awk -v group="$group" -v known=" $(echo $left) " '
      $4 !~ /^Z/ { parent[$1] = $2; if ($3 == group || index(known, " " $1 " ")) found[$1] = 1 }
      END {
        do {
          more = 0
          for (pid in parent) if (!(pid in found) && (parent[pid] in found)) more = found[pid] = 1
        } while (more)
        for (pid in found) print pid
      }'
  fi
}
signal() { kill -s "$1" -- \${group:+"-$group"} $left; }
left=$(members)
signal TERM
round=0
while [ -n "$left" ] && [ $((round += 1)) -le 60 ]; do
  [ $round -gt 20 ] && signal KILL
  sleep 0.05
  left=$(members)
done
signal KILL
`;

// Windows reuses ids quickly, so the id of a command that has exited (a second line says so) is left alone.
const WINDOWS_SCRIPT = `
const [pid, exited] = require('fs').readFileSync(0, 'utf8').split('\\n');
const taskkill = require('path').join(process.env.SystemRoot, 'System32', 'taskkill.exe');
if (pid && !exited) require('child_process').spawnSync(taskkill, ['/T', '/F', '/PID', pid], { windowsHide: true });
`;

export function startWatchdog(): Watchdog {
  const mark = randomInt(2 ** 40, 2 ** 47);
  const [program, args] =
    process.platform === 'win32'
      ? [process.execPath, ['-e', WINDOWS_SCRIPT]]
      : ['/bin/sh', ['-c', POSIX_SCRIPT, 'gatehouse-watchdog', String(mark)]];
  const child = spawn(program, args, {
    cwd: parse(process.execPath).root,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const done = new Promise<void>((resolve) =>
    child.once('exit', () => resolve()).once('error', () => resolve()),
  );
  child.stdin.on('error', () => {});
  return {
    // bash and BusyBox call the limit -x; dash calls it -w.
    markScript:
      process.platform === 'linux' ? `{ ulimit -S -x ${mark} || ulimit -S -w ${mark}; } 2>/dev/null;` : '',
    watch: (pid) => child.stdin.write(`${pid}\n`),
    endTree(exited) {
      if (!child.stdin.writableEnded) child.stdin.end(exited ? 'exited\n' : '');
      return done;
    },
  };
}
