import { Uri, window } from 'vscode';
import { Refusal } from '../../core/faults';
import { KINDS, isUsableId } from '../../core/spec/layout';
import type { Gatehouse } from '../gatehouse';
import type { GateOnTrial } from '../host/gates';
import type { Target } from '../target';
import type { Commands } from './command';
import { choose, pickProject, askText } from './pick';
import { tryGate } from './signals';

async function newSpec(gatehouse: Gatehouse, target: Target, kind: 'gate' | 'guard'): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const mistakeIn = (id: string) =>
    isUsableId(id) ? undefined : 'An id names a file: use letters, digits and dashes, without `.yaml`.';
  const prompt = 'Its id, which is also the name of its file.';
  const box = {
    placeHolder: kind === 'gate' ? 'large-change-review' : 'lint-guard',
    validateInput: mistakeIn,
  };
  const id = target.text ?? (await askText(`New ${KINDS[kind].title}`, prompt, box));
  const mistake = mistakeIn(id);
  if (mistake) throw new Refusal(mistake);
  const file = await gatehouse.projects.host.createSpec(root, kind, id);
  await window.showTextDocument(Uri.file(file), { preview: false });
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
  const choices = gates.map(({ id, when }) => ({ label: id, description: when, value: id }));
  return host.gateOnTrial(root, await choose('Try Gate', choices));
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
