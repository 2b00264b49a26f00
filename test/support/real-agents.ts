// How each real agent is pointed at the scripted model, with a home of its own and nothing to ask or update.
// `trust` is what that home holds once its user has trusted the project.
import { join } from 'node:path';

const PLATFORM = `${process.platform}-${process.arch}`;
const json = JSON.stringify;

export interface Setting {
  /** The `node_modules` that holds the agents. */
  modules: string;
  url: string;
  root: string;
}

export const claude = ({ modules, url, root }: Setting) => ({
  program: join(modules, `@anthropic-ai/claude-code-${PLATFORM}/claude`),
  home: {},
  trust: { '.claude.json': json({ projects: { [root]: { hasTrustDialogAccepted: true } } }) },
  env: {
    ANTHROPIC_BASE_URL: new URL(url).origin,
    ANTHROPIC_AUTH_TOKEN: 'scripted-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  },
});

export function codex({ modules, url, root }: Setting) {
  const config = `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false }
model_providers.mock = { name = "mock", base_url = "${url}", wire_api = "responses", env_key = "GATEWAY_PASS", request_max_retries = 0, stream_max_retries = 0 }`;
  return {
    program: join(modules, '.bin/codex'),
    home: { '.codex/config.toml': config },
    trust: { '.codex/config.toml': `${config}\nprojects.${json(root)}.trust_level = "trusted"` },
    env: { GATEWAY_PASS: 'scripted-key' },
  };
}

export const gemini = ({ modules, url, root }: Setting) => ({
  program: join(modules, '.bin/gemini'),
  home: {
    '.gemini/settings.json': json({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  },
  env: {
    GEMINI_API_KEY: 'scripted-key',
    GOOGLE_GEMINI_BASE_URL: new URL(url).origin,
  },
  trust: { '.gemini/trustedFolders.json': json({ [root]: 'TRUST_FOLDER' }) },
});

export const copilot = ({ modules, url, root }: Setting) => ({
  program: join(modules, `@github/copilot-${PLATFORM}/copilot`),
  home: {},
  trust: { '.copilot/config.json': json({ trustedFolders: [root] }) },
  env: {
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: 'scripted-key',
    COPILOT_MODEL: 'mock',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
  },
});

export function opencode({ modules, url }: Setting, permission: object = { edit: 'allow', bash: 'allow' }) {
  const off = [
    'AUTOUPDATE',
    'MODELS_FETCH',
    'LSP_DOWNLOAD',
    'DEFAULT_PLUGINS',
    'CLAUDE_CODE',
    'EXTERNAL_SKILLS',
  ];
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: url, apiKey: 'scripted-key' },
    models: { m: {} },
  };
  const config = {
    model: 'mock/m',
    share: 'disabled',
    enabled_providers: ['mock'],
    permission,
    provider: { mock },
  };
  return {
    program: join(modules, `opencode-${PLATFORM}/bin/opencode`),
    home: {},
    env: {
      ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      OPENCODE_CONFIG_CONTENT: json(config),
      npm_config_offline: 'true',
    },
  };
}
