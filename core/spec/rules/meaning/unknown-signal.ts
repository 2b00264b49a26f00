import { addGuard, fixOf, replacement } from '../../edits';
import { type Fix, type SpecFile, treeOf } from '../../file';
import { conditionOf, signalsFor } from '../../gate-reading';
import { nearest } from '../../nearest';
import type { MeaningRule } from '../../rule';
import { code, codes } from '../../wording';

export function guardAdditions(gate: SpecFile<'gate'>, reporters: string[]): (Fix | undefined)[] {
  return reporters.map((id) => fixOf(`Add ${code(id)} to \`guards\``, addGuard(gate.text, treeOf(gate), id)));
}

export const unknownSignal: MeaningRule<'gate'> = {
  code: 'unknown-signal',
  severity: 'error',
  about: "Each signal in `when` is declared by one of the Gate's own Guards.",
  kinds: ['gate'],
  *check(gate, lookup) {
    const condition = conditionOf(gate);
    const { byName, isComplete } = signalsFor(gate, lookup);
    if (!condition || !isComplete || gate.references.length === 0) return;
    for (const { signal } of condition.clauses) {
      if (byName.has(signal.text)) continue;
      const at = condition.locate(signal);
      const meant = nearest(signal.text, byName.keys());
      const reporters = lookup.reporters(signal.text);
      yield {
        at,
        message: `No Guard of this Gate reports ${code(signal.text)}. ${advice(signal.text, meant, reporters, [...byName.keys()])}`,
        fixes: [meant ? replacement(at, meant) : undefined, ...guardAdditions(gate, reporters)],
      };
    }
  },
};

function advice(name: string, meant: string | undefined, reporters: string[], declared: string[]): string {
  if (name === 'always') return '`always` is a condition only on its own.';
  if (meant) return `Did you mean ${code(meant)}?`;
  if (reporters.length > 0) return `Add ${codes(reporters, 'or')} to \`guards\`.`;
  return `Declare it in a Guard's \`signals\`${declared.length > 0 ? `, or use ${codes(declared, 'or')}` : ''}.`;
}
