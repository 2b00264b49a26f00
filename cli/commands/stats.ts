import type { Command } from 'commander';
import { costText, percentText, tokenText } from '../../core/report/words';
import { countText, joined, numberText } from '../../core/text';
import { runsFolder } from '../../core/track/paths';
import { recordedRuns } from '../../core/track/runs';
import { spendJson } from '../../core/track/spend';
import { outcomesText, statsOf, type GateStats, type Stats } from '../../core/track/stats';
import { gatedHere, subcommand, type JsonOption } from '../command';
import { marked, tableLines } from '../layout';
import { colour, inline, print, printJson } from '../output';

const HELP = '\nExamples:\n  gatehouse stats\n  gatehouse stats --json';

function row(gate: GateStats): string[] {
  return [inline(gate.gate), numberText(gate.count), numberText(gate.rejected), outcomesText(gate)];
}

function wasteText({ wasted, wasted_share, wasted_share_of, spend }: Stats): string {
  const calls = `${numberText(wasted.calls)} of ${countText(spend.calls, 'call')}`;
  if (wasted_share === null) return `${calls}${spend.unpriced > 0 ? ', at an unknown cost' : ''}`;
  const amount = wasted_share_of === 'cost' ? costText(wasted) : tokenText(wasted.tokens);
  return `${percentText(wasted_share)} of ${wasted_share_of === 'cost' ? 'spend' : 'tokens'} (${amount}, ${calls})`;
}

function statsLines(stats: Stats): string[] {
  const { runs, attempts, repeats, spend, gates, never_rejected } = stats;
  const share = attempts > 0 ? ` (${percentText(repeats / attempts)})` : '';
  return [
    colour.bold(joined(countText(runs, 'run'), countText(attempts, 'attempt'), costText(spend))),
    `  Repeated a failure  ${numberText(repeats)} of ${countText(attempts, 'attempt')}${share}`,
    `  Changed nothing     ${wasteText(stats)}`,
    '',
    ...tableLines(['Gate', 'Count', 'Rejected', 'Outcomes seen'], gates.map(row)),
    '',
    never_rejected.length > 0
      ? `${marked('warning', 'Never rejected anything:')} ${inline(never_rejected.join(', '))}`
      : marked('passed', 'Every gate has rejected something.'),
  ];
}

export function register(program: Command): void {
  subcommand(
    program,
    'stats',
    'count what each gate decided, and the spend that changed nothing',
    HELP,
  ).action(count);
}

async function count({ json }: JsonOption): Promise<void> {
  const stats = statsOf(recordedRuns(runsFolder(await gatedHere())));
  if (json) printJson({ ...stats, spend: spendJson(stats.spend), wasted: spendJson(stats.wasted) });
  else print(stats.runs > 0 ? statsLines(stats) : 'No runs yet. Start one with `gatehouse run`.');
}
