// Runs the tests of `suite/` inside an extension host, by either launcher.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { writeSettings } from './code-server';
import { ROOT } from './stage';

const FIXTURE_MODEL = join(ROOT, 'test/editor/fixture-model');
const COMPILED = join(ROOT, '.vscode-test/suite');
const ENTRY = join(COMPILED, 'index.js');
/** What the workbench logs as a matter of course. */
const CHATTER = /additional builtin extensions|connection token|Creating a socket|grace time|Service Worker/;
const TIME_LIMIT_MS = 15 * 60_000;

/** Tests add their projects as further folders; changing the first folder would restart the extension host. */
export async function prepareSuite(folder, part = 'suite') {
  rmSync(COMPILED, { recursive: true, force: true });
  await build({
    entryPoints: [join(ROOT, 'test/editor', part, '*.ts')],
    outdir: COMPILED,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
    logLevel: 'warning',
  });
  mkdirSync(join(folder, 'first'));
  const workspace = join(folder, 'suite.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: 'first' }] }));
  process.env.GATEHOUSE_TEST_RESULTS = join(folder, 'results.json');
  return workspace;
}

/** A killed extension host reports success, so only the file that Mocha's end writes counts. */
function passed() {
  const file = process.env.GATEHOUSE_TEST_RESULTS!;
  return existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).failures === 0;
}

export async function runInDesktop(folder, workspace) {
  const userData = join(folder, 'user-data');
  writeSettings(userData);
  await runTests({
    extensionDevelopmentPath: [ROOT, FIXTURE_MODEL],
    extensionTestsPath: ENTRY,
    launchArgs: [workspace, '--disable-extensions', '--disable-workspace-trust', '--user-data-dir', userData],
  });
  return passed();
}

/** Gatehouse is the installed .vsix here; the extension under development is the fixture model. */
export async function runInCodeServer(stage, workspace) {
  const { url } = await stage.serve();
  const page = await stage.browser.newPage();
  let exit;
  let ended = false;
  const exited = new Promise((resolve) => (exit = resolve)).finally(() => (ended = true));
  await page.exposeFunction('codeAutomationExit', exit);
  await page.exposeFunction('codeAutomationLog', (_type, args) => {
    const line = format(...args);
    if (!ended && !CHATTER.test(line)) console.log(line);
  });
  const remote = (path) => `vscode-remote://${new URL(url).host}${path}`;
  const payload = [
    ['extensionDevelopmentPath', remote(FIXTURE_MODEL)],
    ['extensionTestsPath', remote(ENTRY)],
    ['skipWelcome', 'true'],
  ];
  await page.goto(`${url}/?${new URLSearchParams({ workspace, payload: JSON.stringify(payload) })}`, {
    timeout: 0,
  });
  const code = await Promise.race([exited, sleep(TIME_LIMIT_MS, 'out of time', { ref: false })]);
  await page.context().close();
  if (!existsSync(process.env.GATEHOUSE_TEST_RESULTS!)) {
    console.error(`The suite did not finish (${String(code)}).`);
  }
  return code === 0 && passed();
}
