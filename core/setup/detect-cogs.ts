import { totalmem } from 'node:os';
import { APIS } from '../cogs/apis/registry';
import { chooseModel } from '../cogs/choose-model';
import { endpointOf, isOfficial } from '../cogs/endpoint';
import { listModels } from '../cogs/list-models';
import type { CogHost } from '../cogs/types';
import { isOnPath } from '../process/on-path';
import { nearestTop } from '../git/repository';
import { isLoopback } from '../http/loopback';
import type { CogSettings } from '../spec/settings';

/**
 * Each may edit files and run the tests. None is told to trust a folder that its user has not trusted. Those that
 * can, print JSON, from which their usage and cost are read.
 */
export const AGENT_COGS = [
  {
    id: 'aider',
    command:
      'aider --message-file "{prompt_file}" --yes-always --no-auto-commits --no-gitignore --no-pretty --no-fancy-input' +
      ' --no-detect-urls --no-analytics --no-check-update --no-show-release-notes --no-show-model-warnings',
  },
  {
    id: 'gemini-cli',
    command: 'gemini --approval-mode auto_edit --allowed-tools "run_shell_command({test})" -o stream-json',
  },
  { id: 'opencode', command: 'opencode run --format json' },
  {
    id: 'copilot',
    command: 'copilot --silent --no-ask-user --allow-tool write --allow-tool "shell({test}:*)"',
  },
  { id: 'cursor', command: 'cursor-agent -p --output-format json' },
  { id: 'codex', command: 'codex exec --json -s workspace-write --skip-git-repo-check -' },
  {
    id: 'claude',
    command: 'claude -p --permission-mode acceptEdits --allowedTools "Bash({test} *)" --output-format json',
  },
];

/** A model that reasons needs room for that beside its prompt. */
const REASONING_CONTEXT_TOKENS = 32_768;

type ModelCog = CogSettings & { api: keyof typeof APIS };

function modelsAtHand(): ModelCog[] {
  // Few gateways speak the Responses API.
  const openai = isOfficial({ id: 'openai', api: 'openai-chat' }) ? 'openai-responses' : 'openai-chat';
  const all: ModelCog[] = [
    { id: 'ollama', api: 'ollama' },
    { id: 'gemini', api: 'gemini' },
    { id: 'openai', api: openai },
    { id: 'anthropic', api: 'anthropic' },
  ];
  return all.filter(({ api }) => {
    const { keys, baseUrl } = APIS[api].variables;
    return (
      [...keys, baseUrl].some((name) => process.env[name]?.trim()) || (api === 'ollama' && isOnPath(api))
    );
  });
}

/** The Cog with a model from its server's list, or why it is left out. */
async function withModel(cog: ModelCog, host: CogHost): Promise<CogSettings | string> {
  const listing = await listModels(APIS[cog.api], cog, host);
  if ('problem' in listing) return `${cog.id} is left out. ${listing.problem}`;
  const base = endpointOf(cog);
  const chosen = chooseModel(listing.models, base && isLoopback(base) ? totalmem() : Infinity);
  const advice = cog.api === 'ollama' ? ' `ollama pull` fetches one.' : '';
  if (!chosen) return `${cog.id} is left out. It lists no model that writes code.${advice}`;
  return { ...cog, model: chosen.id, ...(chosen.reasons && { context_tokens: REASONING_CONTEXT_TOKENS }) };
}

/** Cheapest first, as escalation wants them: a local model, then single calls to hosted ones, then agents. */
export async function detectCogs(
  root: string,
  host: CogHost,
): Promise<{ cogs: CogSettings[]; leftOut: string[] }> {
  const models = await Promise.all(modelsAtHand().map((cog) => withModel(cog, host)));
  // aider sees only the files that git tracks.
  const usable = AGENT_COGS.filter(({ id }) => id !== 'aider' || nearestTop(root) !== undefined);
  const agents = usable.filter(({ command }) => isOnPath(command.split(' ')[0] ?? ''));
  const hasEditorModel = (await host.editorModel?.maxInputTokens()) !== undefined;
  // The editor's model comes last, since a run in a terminal cannot reach it.
  const editor: CogSettings[] = hasEditorModel ? [{ id: 'editor', api: 'vscode' }] : [];
  return {
    cogs: [...models.filter((found) => typeof found !== 'string'), ...agents, ...editor],
    leftOut: models.filter((found) => typeof found === 'string'),
  };
}
