import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** No welcome tab or chat pane in the way, and no request to the outside. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

export function writeSettings(userData, settings = {}) {
  mkdirSync(join(userData, 'User'), { recursive: true });
  writeFileSync(join(userData, 'User', 'settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
}

/** Starts code-server on a free loopback port, with the .vsix installed and all its state under `folder`. */
export async function startCodeServer({ prefix, folder, vsix, trust = false, settings = {} }) {
  const userData = join(folder, 'user-data');
  writeSettings(userData, settings);
  mkdirSync(join(folder, 'home'), { recursive: true });
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    HOME: join(folder, 'home'),
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_DATA_HOME: join(folder, 'data'),
  };
  // Its wrapper script would take `node` from PATH, which may be too old for it.
  const node = join(prefix, 'bin', 'node');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const common = [entry, '--user-data-dir', userData, '--extensions-dir', join(folder, 'extensions')];
  execFileSync(node, [...common, '--install-extension', vsix], { env, stdio: 'pipe' });

  const flags = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-proxy'];
  flags.push('--disable-update-check', '--disable-getting-started-override');
  if (!trust) flags.push('--disable-workspace-trust');
  const server = spawn(node, [...common, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const kill = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid!, 'SIGTERM');
  process.once('exit', kill);

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    server.stderr.on('data', (chunk) => (output += chunk));
    server.stdout.on('data', (chunk) => {
      output += chunk;
      const listening = /listening on (http:\/\/[\d.:]+)\//.exec(output);
      if (listening) resolve(listening[1]);
    });
    void exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)));
  });
  return {
    url,
    pid: server.pid,
    userData,
    async stop() {
      kill();
      await exited;
    },
  };
}
