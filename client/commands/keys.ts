import { window } from 'vscode';
import { Refusal } from '../../core/faults';
import { notify } from '../messages';
import type { Target } from '../target';
import { inert } from '../text';
import { answered, type Commands, type Gatehouse } from './command';
import { choose, pickProject } from './pick';

/** Always asked, even of one: the address comes from the project, and the person must see where the key will go. */
async function pickOrigin(gatehouse: Gatehouse, target: Target, title: string): Promise<string> {
  const { root } = await pickProject(gatehouse, target);
  const origins = await gatehouse.projects.host.cogOrigins(root);
  if (origins.length === 0)
    throw new Refusal('No Cog in gatehouse.yaml calls a model over HTTP, so none takes a key.');
  return choose(
    title,
    origins.map(({ cog, origin }) => ({
      label: origin,
      description: `Cog ${cog}`,
      icon: 'key',
      value: origin,
    })),
    'A key belongs to one address',
  );
}

export const keyCommands: Commands = {
  async setKey(gatehouse, target) {
    const origin = await pickOrigin(gatehouse, target, 'Set API Key');
    const key = await answered(
      window.showInputBox({
        title: 'Set API Key',
        prompt: inert(`The key will be sent to ${origin} and nowhere else.`),
        password: true,
        ignoreFocusOut: true,
        validateInput: (text) => (text.trim() ? undefined : 'Paste the key.'),
      }),
    );
    await gatehouse.projects.keys.set(origin, key.trim());
    notify('info', `Stored the key for ${origin}.`);
  },

  async removeKey(gatehouse, target) {
    const origin = await pickOrigin(gatehouse, target, 'Remove API Key');
    const { keys } = gatehouse.projects;
    if ((await keys.get(origin)) === undefined) throw new Refusal(`No key is stored for ${origin}.`);
    await keys.remove(origin);
    notify('info', `Removed the key for ${origin}.`);
  },
};
