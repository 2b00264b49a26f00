import { commands, type Disposable } from 'vscode';
import { messageOf } from '../../core/faults';
import { showFailure } from '../messages';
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
        if (error instanceof Dismissed) return undefined;
        showFailure(error);
        // Thrown on, it would be shown a second time, and as markup.
        return { error: messageOf(error) };
      }
    }),
  );
}
