// Replays real repair loops under the loop controller: `npm run bench -- replay PATH [tune]`.
// PATH is a checkout of github.com/paul-gauthier/aider-swe-bench, or any folder of aider's chat histories.
//
// A loop is a chat in which the tests failed at least once. aider logs failures only, so a pass is inferred: the
// chat's last event is an applied edit, with no failing tests, lint errors, "reflections allowed" or Ctrl-C after it.
// The harness is equally silent when it could not run the tests, so such a chat counts as a pass too.
// Repair spend is what a loop cost after its first failure: the part that any controller has a say in.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { globSync } from 'tinyglobby';
import { judgeAttempt } from '../../core/track/controller';
import { readOutput } from '../../core/testing/read';
import { printTable } from './measure';

const hash = (text) => createHash('sha256').update(text).digest('hex');

/** A chat's failed test runs, each with the spend up to it. */
function readChat(text) {
  const chat = { failures: [] as any[], spent: 0, passed: false };
  let reply = '';
  let edits = '';
  let output: string[] | undefined;
  for (const line of text.split('\n')) {
    const cost = /^> \d+ prompt tokens, \d+ completion tokens, \$([\d.]+) cost/.exec(line);
    if (cost) {
      chat.spent += Number(cost[1]);
      [reply, output, chat.passed] = ['', undefined, false];
    } else if (line.startsWith('> Applied edit to ')) {
      edits += reply.match(/^<{7} SEARCH[^]*?^>{7} REPLACE/gm)?.join('\n') ?? '';
      [reply, output, chat.passed] = ['', [], true];
    } else if (line.startsWith('> Attempt to fix test errors?') && output) {
      chat.failures.push({ patch: hash(edits), failure: fingerprintOf(output), spent: chat.spent });
      [edits, output, chat.passed] = ['', undefined, false];
    } else if (/^> (?:Attempt to fix lint|Only \d+ reflections|The LLM did not conform|\^C)/.test(line)) {
      chat.passed = false;
    } else if (output) output.push(line.replace(/^> ?/, ''));
    else reply += `${line}\n`;
  }
  return chat;
}

/** The harness's own lines are not the test command's output, so they are left out. */
function fingerprintOf(lines) {
  const text = lines.filter((line) => !/^(?:\[\S+__\S+\] \[|>{5} |Test Script: )/.test(line)).join('\n');
  const root = /"cwd": "([^"]+)"/.exec(lines.join('\n'))?.[1] ?? '/';
  const timedOut = lines.some((line) => line.startsWith('>>>>> Tests Timed Out'));
  const timeOut = timedOut ? { message: 'Timed out', stillPrinting: false } : undefined;
  return readOutput(text, root, { failed: true, timeOut }).fingerprint;
}

const controller = (thrashing) => (failures) => {
  const observations = failures.map(({ patch, failure }) => ({ kind: 'failed', patch, failure }));
  // These chats start from passing tests, so the first failure is never a repeat.
  return judgeAttempt({ startingFailure: '', observations }, { thrashing }).next === 'escalate';
};

/** Each says, from the failures so far, whether to stop. */
const POLICIES = {
  'no control': () => false,
  'two tries, then stop': (failures) => failures.length >= 2,
  'controller, thrashing: 1': controller(1),
  'controller, thrashing: 2': controller(2),
};

function report(title, loops) {
  const spent = loops.reduce((sum, loop) => sum + loop.spent, 0);
  const repairs = spent - loops.reduce((sum, loop) => sum + loop.failures[0].spent, 0);
  const pairs = loops.flatMap(({ failures }) =>
    failures.slice(1).map((now, n) => now.failure === failures[n].failure),
  );
  const passes = loops.filter(({ passed }) => passed).length;
  const rows = Object.entries(POLICIES).map(([policy, stops]) => {
    let saved = 0;
    let cutOff = 0;
    for (const loop of loops) {
      const last = loop.failures.find((_, n) => stops(loop.failures.slice(0, n + 1)));
      if (last) saved += loop.spent - last.spent;
      if (last && loop.passed) cutOff++;
    }
    const share = (whole) => `${((100 * saved) / whole).toFixed(1)}%`;
    return {
      policy,
      'repair spend saved': share(repairs),
      'of all spend': share(spent),
      'later passes cut off': cutOff,
    };
  });
  const repeats = Math.round((100 * pairs.filter(Boolean).length) / pairs.length);
  printTable(
    `${title}: ${loops.length} loops, $${repairs.toFixed(0)} of $${spent.toFixed(0)} on repairs, ${passes} passes; ${repeats}% of ${pairs.length} consecutive failures repeat`,
    rows,
  );
}

const [folder, only] = process.argv.slice(2);
const files = folder ? globSync('**/*__*.md', { cwd: folder, absolute: true }) : [];
if (files.length === 0) {
  console.error('Give the path of a checkout of paul-gauthier/aider-swe-bench.');
  process.exit(2);
}
// Problems are split by the hash of their name. Only the first half may be looked at when changing the readers.
const halves = [0, 1].map((half) =>
  files
    .filter((file) => parseInt(hash(basename(file)).at(-1)!, 16) % 2 === half)
    .flatMap((file) => readFileSync(file, 'utf8').split(/^# aider chat started at /m))
    .map(readChat)
    .filter(({ failures }) => failures.length > 0),
);
report('Tuning half', halves[0]);
if (only !== 'tune') {
  report('Held-out half', halves[1]);
  report('All', halves.flat());
}
