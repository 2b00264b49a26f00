// `npm run bench -- fingerprint [CAPTURES.jsonl]`: how well repeats are recognised, against comparing bytes and
// stripping digits, and the time and memory of `gatehouse fingerprint` on 10 and 100 MB.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ourFingerprint, readCaptures, score } from '../support/captures';
import { printTable } from './measure';
import { CLI } from '../support/built';

const METHODS = {
  gatehouse: ourFingerprint,
  'equal bytes': ({ output }) => output,
  'digits stripped': ({ output }) => output.replace(/\d+/g, ''),
};

/** Each gives the n-th piece of an output. No two pieces are alike, so that nothing can be remembered. */
const OUTPUTS = {
  'log lines': (n) =>
    `2031-04-05T10:${10 + (n % 50)}:07.${n}Z INFO pid=${n} GET http://127.0.0.1:${40000 + (n % 9999)}/items/${n} 200 in ${n % 900}ms\n`,
  'passing tests': (n) => `test tests::handles_case_${n} ... ok\n`,
  'pytest failures': (n) =>
    `${n === 0 ? '=== FAILURES ===\n' : ''}____ test_total[${n}] ____\n\n    def test_total(n):\n>       assert total(n) == 5\nE       assert ${n} == 5\nE        +  where ${n} = <function total at 0x7f13c2165120>(${n})\n\ntests/test_shop.py:6: AssertionError\n`,
  'one line': (n) => `{"id":${n},"name":"item ${n}"},`,
};

function writeOutput(path, piece, megabytes) {
  const file = openSync(path, 'w');
  for (let n = 0, size = 0; size < megabytes * 1e6;) {
    size += writeSync(file, Array.from({ length: 1000 }, () => piece(n++)).join(''));
  }
  closeSync(file);
}

const captures = readCaptures(process.argv[2]);
const scores = Object.entries(METHODS).map(([method, fingerprintOf]) => {
  const { repeats, missed, different, merged } = score(captures, fingerprintOf);
  return { method, recognised: repeats - missed.length, repeats, merged: merged.length, different };
});
printTable(
  `Pairs of failing captures from one runner (${captures.length} captures)`,
  scores.map(({ method, recognised, repeats, merged, different }) => ({
    method,
    'repeats recognised': `${recognised} of ${repeats} (${((100 * recognised) / repeats).toFixed(1)}%)`,
    'different failures merged': `${merged} of ${different}`,
    'gatehouse recognises': `${(scores[0].recognised / recognised).toFixed(1)}x`,
  })),
);

const folder = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
try {
  const [log, probe] = [join(folder, 'output.log'), join(folder, 'probe.cjs')];
  writeFileSync(probe, `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`);
  const rows = Object.entries(OUTPUTS).flatMap(([output, piece]) =>
    [10, 100].map((megabytes) => {
      writeOutput(log, piece, megabytes);
      const start = performance.now();
      const run = spawnSync(process.execPath, ['-r', probe, CLI, 'fingerprint', log], { encoding: 'utf8' });
      const seconds = (performance.now() - start) / 1000;
      if (run.status !== 0) throw new Error(run.stderr);
      const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stderr);
      const cpu = (userCPUTime + systemCPUTime) / 1e6;
      return {
        output,
        MB: megabytes,
        seconds,
        'CPU seconds': cpu,
        'MB/s': megabytes / seconds,
        'peak MB': maxRSS / 1024,
      };
    }),
  );
  printTable('gatehouse fingerprint, from a cold start', rows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
