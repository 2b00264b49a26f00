import { commands, type Disposable } from 'vscode';
import { Refusal } from '../../core/faults';
import { notify, showFailure } from '../messages';
import type { Target } from '../target';
import { Node } from '../views/tree';
import { attemptCommands } from './attempts';
import { checkpointCommands } from './checkpoints';
import { Dismissed, type Commands, type Gatehouse } from './command';
import { gateCommands } from './gates';
import { keyCommands } from './keys';
import { openCommands } from './open';
import { reviewCommands } from './review';
import { runCommands } from './runs';
import { setupCommands } from './setup';

const COMMANDS: Commands = {
  ...attemptCommands,
  ...checkpointCommands,
  ...gateCommands,
  ...keyCommands,
  ...openCommands,
  ...reviewCommands,
  ...runCommands,
  ...setupCommands,
};

export function registerCommands(gatehouse: Gatehouse): Disposable[] {
  return Object.entries(COMMANDS).map(([name, command]) =>
    commands.registerCommand(`gatehouse.${name}`, async (argument?: Node | Target) => {
      try {
        return await command(gatehouse, (argument instanceof Node ? argument.row.target : argument) ?? {});
      } catch (error) {
        if (error instanceof Refusal) notify('warning', error.message);
        else if (!(error instanceof Dismissed)) showFailure(error);
        return undefined;
      }
    }),
  );
}
