import { Disposable, commands, workspace, type Uri } from 'vscode';
import { SETTINGS_NAMES, hasSettings, isSettings } from '../core/spec/root';
import { Language } from './language/start';
import { inBackground } from './messages';
import type { Buffers } from './projects/buffers';
import { Projects } from './projects/projects';
import { Reviews } from './review/reviews';
import { CliScript } from './services/cli-script';
import { Panel } from './views/panel';

/** The parts of the extension that commands work with. */
export interface Gatehouse {
  projects: Projects;
  buffers: Buffers;
  panel: Panel;
  reviews: Reviews;
  language: Language;
  cliScript: CliScript;
}

/** Finds the projects, and brings everything that depends on them up to date. */
export async function rediscover({ projects, buffers, language }: Gatehouse): Promise<void> {
  await projects.discover();
  // The Runs view picks its welcome text by this key, and shows none until it is set.
  const found = projects.all.some(({ root }) => hasSettings(root));
  await commands.executeCommand('setContext', 'gatehouse.settings', found ? 'found' : 'missing');
  buffers.report();
  await language.startIfNeeded();
}

/** Finds the projects now, and again when folders, trust or settings files come or go. */
export function watchProjects(gatehouse: Gatehouse): Disposable {
  const { panel, language } = gatehouse;
  const discover = () => inBackground(() => rediscover(gatehouse));
  const cameOrWent = (uri: Uri) => {
    inBackground(() => language.startIfNeeded());
    if (isSettings(uri.fsPath)) discover();
    else void panel.gates.refresh();
  };
  const specs = workspace.createFileSystemWatcher(
    `**/{${SETTINGS_NAMES.join(',')},gates/*.yaml,guards/*.yaml,ops/*.yaml}`,
  );
  discover();
  return Disposable.from(
    specs,
    specs.onDidCreate(cameOrWent),
    specs.onDidDelete(cameOrWent),
    specs.onDidChange(() => panel.gates.refresh()),
    workspace.onDidChangeWorkspaceFolders(discover),
    workspace.onDidGrantWorkspaceTrust(discover),
    // A watcher misses a file that arrives together with its folder, as in a clone.
    panel.runs.view.onDidChangeVisibility(({ visible }) => visible && discover()),
  );
}
