import { DEFAULT_CATALOGUE } from '../../settings';
import { DEFAULT_GATES } from '../../defaults';
import { replacement, scalarOf } from '../../edits';
import { type SpecFile, spanOf } from '../../file';
import type { Finding, Lookup, MeaningRule } from '../../rule';
import { code, codes } from '../../wording';
import { asYaml } from '../../yaml/plain';

export const idleSetting: MeaningRule<'settings'> = {
  code: 'idle-setting',
  severity: 'warning',
  about:
    'A setting does what it seems to: `specs` names a folder with specs in it, `gates_off` names default Gates, a bound id is no near miss of a Guard, and `additional_validation` is for Gates with that action.',
  kinds: ['settings'],
  *check(file, lookup) {
    const { specs = DEFAULT_CATALOGUE } = file.fields;
    if (specs !== DEFAULT_CATALOGUE && lookup.isEmpty()) {
      const message = `There are no specs in ${code(specs)}. Name the folder that holds \`gates/\` and \`guards/\`.`;
      yield { at: spanOf(file, 'specs'), message };
    }
    yield* idleReferences(file, lookup);
  },
};

function* idleReferences(file: SpecFile<'settings'>, lookup: Lookup): Generator<Finding> {
  for (const reference of file.references) {
    const { kind, id, path } = reference;
    const at = () => scalarOf(file, reference) ?? spanOf(file, ...path);
    const gate = kind === 'gate' ? lookup.find('gate', id)?.fields : undefined;
    if (gate && path[0] === 'gates_off' && !DEFAULT_GATES.includes(id)) {
      yield {
        at: at(),
        message: `${code(id)} is not a default Gate. Those are ${codes(DEFAULT_GATES, 'and')}.`,
      };
    }
    const actions = [gate?.then, gate?.otherwise];
    if (
      path[0] === 'additional_validation' &&
      actions.every((each) => each && each !== 'additional_validation')
    ) {
      yield {
        at: at(),
        message: `${code(id)} never asks for \`additional_validation\`, so these Guards never run for it.`,
      };
    }
    const meant = path[0] === 'guards' && !lookup.find('guard', id) ? lookup.nearest('guard', id) : undefined;
    if (meant) {
      const message = `There is no Guard ${code(id)}, so this makes a new one without signals. Did you mean ${code(meant)}?`;
      yield { at: at(), message, fixes: [replacement(at(), asYaml(meant))] };
    }
  }
}
