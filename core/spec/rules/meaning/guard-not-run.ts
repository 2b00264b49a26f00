import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { STAGES } from '../../words';
import { code } from '../../wording';

export const guardNotRun: MeaningRule<'op'> = {
  code: 'guard-not-run',
  severity: 'error',
  about: "An Op runs each Guard of each of its Gates, at the Gate's stage or an earlier one.",
  kinds: ['op'],
  *check(op, lookup) {
    if (!op.fields.guards?.post_run.length) return;
    const firstRun = new Map<string | undefined, number>();
    for (const { kind, id, path } of op.references) {
      if (kind !== 'guard') continue;
      // A misspelt entry has its own error; here it counts as what it was meant to be.
      const meant = lookup.find('guard', id)?.id ?? lookup.nearest('guard', id);
      const stage = STAGES.findIndex((each) => each === path[1]);
      firstRun.set(meant, Math.min(firstRun.get(meant) ?? Infinity, stage));
    }
    for (const { kind, id, path } of op.references) {
      const gate = kind === 'gate' ? lookup.find('gate', id) : undefined;
      const stage = gate?.fields.stage;
      if (!gate || !stage) continue;
      for (const reference of gate.references) {
        const guard = lookup.find('guard', reference.id);
        const first = firstRun.get(guard?.id) ?? Infinity;
        if (!guard || first <= STAGES.indexOf(stage)) continue;
        const fault = first === Infinity ? 'never runs' : `first runs at \`${STAGES[first]}\``;
        const message = `${code(id)} reads ${code(guard.id)} at \`${stage}\`, which this Op ${fault}. List it under \`guards.${stage}\` or an earlier stage.`;
        yield { at: spanOf(op, ...path), message };
      }
    }
  },
};
