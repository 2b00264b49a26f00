// Shows that every gate has rejected something, from a folder of the run logs that the test suite made.
// Usage: tsx scripts/gate-table.ts FOLDER. Exits 1 if any outcome of a built-in gate or catalogue Gate is never seen.
import { loadCatalogue } from '../core/spec/catalogue';
import { recordedRuns } from '../core/track/runs';
import { outcomesText, statsOf } from '../core/track/stats';

const folder = process.argv[2] ?? process.env.GATEHOUSE_TEST_RECORDS;
if (!folder) {
  console.error('Name the folder of run logs, or set GATEHOUSE_TEST_RECORDS.');
  process.exit(2);
}

const { gates: catalogue } = loadCatalogue();
// Tests of the record itself write made-up logs. Only a real run takes a checkpoint of its tree.
const realRuns = [...recordedRuns(folder)].filter(({ events }) => events.some(({ type }) => type === 'tree'));
const stats = statsOf(realRuns, [...catalogue.keys()]);

const rows = stats.gates.flatMap((gate) => {
  if (gate.built_in) return [{ gate, unseen: gate.never_seen ?? [] }];
  const spec = catalogue.get(gate.gate);
  if (!spec) return [];
  const reachable = spec.when.trim() === 'always' ? [spec.then] : [spec.then, spec.otherwise];
  return [{ gate, unseen: reachable.filter((action) => !gate.outcomes[action]) }];
});

console.log('| Gate | Count | Outcomes seen | Never seen |\n| --- | ---: | --- | --- |');
for (const { gate, unseen } of rows) {
  console.log(`| ${gate.gate} | ${gate.count} | ${outcomesText(gate)} | ${unseen.join(', ')} |`);
}

const untested = rows.filter(({ unseen }) => unseen.length > 0).map(({ gate }) => gate.gate);
if (untested.length > 0) {
  console.error(`\nIn ${stats.runs} runs, an outcome was never seen for: ${untested.join(', ')}.`);
  process.exitCode = 1;
}
