import { contentSpan, replacement, scalarOf } from '../../edits';
import { KINDS } from '../../layout';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

export const versionMismatch: MeaningRule<'gate' | 'guard' | 'op' | 'settings'> = {
  code: 'version-mismatch',
  severity: 'warning',
  about:
    "A reference's version is that of the spec that it finds. This is an error in a Guard's `extends`; elsewhere the version is ignored.",
  kinds: ['gate', 'guard', 'op', 'settings'],
  *check(file, lookup) {
    for (const reference of file.references) {
      const { kind, id, version } = reference;
      if (version === undefined || kind === 'settings-cog' || kind === 'cog' || kind === 'frame') continue;
      const actual = lookup.find(kind, id)?.fields.version;
      const scalar = actual === undefined || actual === version ? undefined : scalarOf(file, reference);
      if (actual === undefined || !scalar) continue;
      const at = contentSpan(file, scalar, id.length + 1);
      const effect = kind === 'policy' ? '' : ', and is used all the same';
      yield {
        at,
        severity: kind === 'policy' ? 'error' : 'warning',
        message: `The ${KINDS[kind].title} ${code(id)} is at version ${code(actual)}${effect}. Change this version, or leave it out.`,
        fixes: /^[\w+-]*\.[\w.+-]*$/.test(actual) ? [replacement(at, actual)] : [],
      };
    }
  },
};
