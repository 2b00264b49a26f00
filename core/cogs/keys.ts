import type { CogSettings } from '../spec/settings';
import { APIS, apiOf } from './apis/registry';
import { endpointOf, isOfficial, isUsual } from './endpoint';
import type { CogHost } from './types';

/** Anything shorter is a placeholder for a local server, such as `lm-studio`, and may be an ordinary word. */
export const SHORTEST_KEY = 12;

/** Variables that hold a model provider's key, whether or not a Cog names them. */
const PROVIDER_VARIABLES = [
  ...Object.values(APIS).flatMap(({ variables }) => [
    ...variables.keys,
    ...(variables.headers ? [variables.headers] : []),
  ]),
  'ANTHROPIC_FOUNDRY_API_KEY',
  'AWS_BEARER_TOKEN_BEDROCK',
  'AZURE_API_KEY',
  'AZURE_OPENAI_API_KEY',
  'CEREBRAS_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CODEX_API_KEY',
  'COHERE_API_KEY',
  'COPILOT_GITHUB_TOKEN',
  'COPILOT_PROVIDER_API_KEY',
  'COPILOT_PROVIDER_BEARER_TOKEN',
  'CURSOR_API_KEY',
  'DEEPSEEK_API_KEY',
  'FIREWORKS_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'GROQ_API_KEY',
  'LITELLM_API_KEY',
  'MISTRAL_API_KEY',
  'OLLAMA_API_KEY',
  'OPENCODE_API_KEY',
  'OPENCODE_SERVER_PASSWORD',
  'OPENROUTER_API_KEY',
  'TOGETHER_API_KEY',
  'XAI_API_KEY',
];

const VARIABLE = /\$\{(\w+)\}/g;

/** A variable such as `OPENAI_API_KEY` is used only for the API's usual server, never for another `base_url`. */
function usualVariables(cog: CogSettings) {
  return isUsual(cog) ? apiOf(cog)?.variables : undefined;
}

export function variableOf(cog: CogSettings): string | undefined {
  const keys = usualVariables(cog)?.keys;
  return cog.key_env ?? keys?.find(valueOf) ?? keys?.[0];
}

function headerVariables({ headers = {} }: CogSettings): string[] {
  return Object.values(headers).flatMap((value) =>
    [...value.matchAll(VARIABLE)].map(([, name = '']) => name),
  );
}

/** The headers that a gateway asks for, from the API's customary variable and the Cog's `headers`. */
export function gatewayHeaders(cog: CogSettings): Record<string, string> {
  const lines = (valueOf(usualVariables(cog)?.headers) ?? '').matchAll(/^([^:\n]+):(.*)$/gm);
  const filled = (value: string) => value.replace(VARIABLE, (_, name: string) => valueOf(name) ?? '');
  return Object.fromEntries([
    ...[...lines].map(([, name = '', value = '']) => [name.trim().toLowerCase(), value.trim()] as const),
    ...Object.entries(cog.headers ?? {}).map(([name, value]) => [name.toLowerCase(), filled(value)] as const),
  ]);
}

function valueOf(variable: string | undefined): string | undefined {
  return (variable && process.env[variable]?.trim()) || undefined;
}

export async function keyFor(cog: CogSettings, host: CogHost): Promise<string | undefined> {
  const origin = endpointOf(cog)?.origin;
  return valueOf(variableOf(cog)) ?? ((origin && (await host.storedKey?.(origin))?.trim()) || undefined);
}

/** What to fix, when a Cog needs a key and has none that can be sent. */
export async function missingKey(cog: CogSettings, host: CogHost): Promise<string | undefined> {
  const unset = headerVariables(cog).find((name) => !valueOf(name));
  if (unset) return `The \`headers\` of Cog \`${cog.id}\` need the variable ${unset}. Set it.`;
  const variable = variableOf(cog);
  const key = await keyFor(cog, host);
  if (key !== undefined) {
    return /[^ -~]/.test(key)
      ? `The key of Cog \`${cog.id}\` holds a line break or another character that no key has. Enter it again.`
      : undefined;
  }
  // A gateway that takes a header of its own may need no key.
  if (variable === undefined || (!cog.key_env && !isOfficial(cog))) return undefined;
  const endpoint = endpointOf(cog);
  const orStore = host.storedKey && endpoint ? `, or store a key for ${endpoint.host} in the editor` : '';
  return `Cog \`${cog.id}\` has no key. Set the variable ${variable}${orStore}.`;
}

/** The values of all the keys within reach, for redaction. */
export async function keysOf(cogs: CogSettings[], host: CogHost): Promise<string[]> {
  const used = await Promise.all(cogs.map((cog) => keyFor(cog, host)));
  const variables = [...PROVIDER_VARIABLES, ...cogs.flatMap(headerVariables)];
  return [...new Set([...used, ...variables.map(valueOf)])].filter((key) => key !== undefined);
}

/** The environment for tests and Guards, which run code that a model wrote. */
export function withoutKeys(env: NodeJS.ProcessEnv, cogs: CogSettings[]): NodeJS.ProcessEnv {
  // Windows ignores the case of variables' names.
  const named = cogs.flatMap((cog) => headerVariables(cog).concat(cog.key_env ?? []));
  const names = [...PROVIDER_VARIABLES, ...named.map((name) => name.toUpperCase())];
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name.toUpperCase())));
}
