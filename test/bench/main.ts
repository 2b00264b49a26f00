// `npm run bench` runs the benchmarks that need no outside data; `npm run bench -- TOPIC [ARGS…]` runs one.
import { spawnSync } from 'node:child_process';

const SELF_CONTAINED = [
  'server',
  'checkpoints',
  'copy',
  'fingerprint',
  'gate',
  'hooks',
  'plan',
  'records',
  'passes',
];

const [topic, ...args] = process.argv.slice(2);
for (const name of topic ? [topic] : SELF_CONTAINED) {
  const script = `test/bench/${name}.ts`;
  const { status } = spawnSync(process.execPath, ['--import', 'tsx', script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
