import type { CogSettings } from '../spec/settings';
import { connectAgent, withValue } from './agent';
import { apiOf } from './apis/registry';
import { askWith, timeoutMsOf, type Connect } from './ask';
import { runCommandAgent } from './command';
import { connectEditorModel } from './editor-model';
import { connectModel } from './model';
import type { Cog, CogHost } from './types';

export interface CogOptions {
  root: string;
  host: CogHost;
  /** How long transport faults may last before a question is given up. */
  outageMs: number;
  /** The environment of agents. */
  env: NodeJS.ProcessEnv;
  /** The test command, for an agent that must be allowed to run it. */
  test?: string;
}

export function createCog(settings: CogSettings, options: CogOptions): Cog {
  return {
    id: settings.id,
    editsTree: settings.api === undefined,
    ask: askWith(connect(settings, options), settings, options.outageMs),
  };
}

function connect(settings: CogSettings, { root, host, env, test }: CogOptions): Connect {
  const api = apiOf(settings);
  if (api) return connectModel(api, settings, host);
  if (settings.api === 'vscode') return connectEditorModel(settings, host);
  const command = settings.acp ?? settings.command ?? '';
  const given = { id: settings.id, command, cwd: root, env, timeoutMs: timeoutMsOf(settings) };
  const agent = withValue(given, 'test', test ?? 'true');
  return connectAgent(async (prompt, signal) =>
    settings.acp === undefined
      ? runCommandAgent(agent, prompt, signal)
      : (await import('./acp')).runAcpAgent(agent, host, prompt, signal),
  );
}
