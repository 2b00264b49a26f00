import { Uri, window } from 'vscode';
import { Refusal } from '../../core/faults';
import { KINDS, isUsableId } from '../../core/spec/layout';
import type { GateOnTrial } from '../host/gates';
import type { Target } from '../target';
import { answered, type Commands, type Gatehouse } from './command';
import { choose, pickProject } from './pick';
import { tryGate } from './try-gate';

async function newSpec(gatehouse: Gatehouse, target: Target, kind: 'gate' | 'guard'): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const mistakeIn = (id: string) =>
    isUsableId(id) ? undefined : 'An id names a file: use letters, digits and dashes, without `.yaml`.';
  const id =
    target.text ??
    (await answered(
      window.showInputBox({
        title: `New ${KINDS[kind].title}`,
        prompt: 'Its id, which is also the name of its file.',
        placeHolder: kind === 'gate' ? 'large-change-review' : 'lint-guard',
        validateInput: mistakeIn,
      }),
    ));
  const mistake = mistakeIn(id);
  if (mistake) throw new Refusal(mistake);
  await window.showTextDocument(Uri.file(await gatehouse.projects.host.createSpec(root, kind, id)), {
    preview: false,
  });
  void gatehouse.panel.gates.refresh();
}

/** A code lens brings the Gate along, as it stands in the editor, saved or not. */
function isFromLens(target: Target): target is Target & GateOnTrial {
  return 'when' in target;
}

async function pickGate(gatehouse: Gatehouse, target: Target): Promise<GateOnTrial> {
  const { root } = await pickProject(gatehouse, target);
  const { host } = gatehouse.projects;
  if (target.spec) return host.gateOnTrial(root, target.spec.id);
  const { gates, errors } = await host.overviewOfGates(root);
  if (gates.length === 0 && errors[0])
    throw new Refusal(`Mend ${errors[0].file} first. ${errors[0].message}`);
  const id = await choose(
    'Try Gate',
    gates.map((gate) => ({ label: gate.id, description: gate.when, value: gate.id })),
  );
  return host.gateOnTrial(root, id);
}

export const gateCommands: Commands = {
  newGate: (gatehouse, target) => newSpec(gatehouse, target, 'gate'),
  newGuard: (gatehouse, target) => newSpec(gatehouse, target, 'guard'),

  async openSpec({ projects, language }, { root, spec }) {
    if (!root || !spec) return;
    const uri = Uri.parse(await projects.host.uriOfSpec(root, spec.kind, spec.id));
    if (uri.scheme !== 'file') await language.client();
    await window.showTextDocument(uri);
  },

  tryGate: async (gatehouse, target) =>
    tryGate(isFromLens(target) ? target : await pickGate(gatehouse, target)),
};
