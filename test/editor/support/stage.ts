// The installed .vsix in code-server, with a browser in front of it: for the UI tests and the screenshots.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { launchBrowser } from './browser';
import { startCodeServer } from './code-server';
import { Window } from './window';

export const ROOT = resolve(__dirname, '../../..');
export const CLI = join(ROOT, 'dist/gatehouse.js');

export function node(...args) {
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** A folder for projects and for Gatehouse's state, removed when this process ends. */
export function makeScratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-editor-')));
  process.env.GATEHOUSE_TEST_FOLDER = folder;
  process.env.GATEHOUSE_HOME = join(folder, 'state');
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
  return folder;
}

export function packageExtension(folder) {
  const vsix = join(folder, 'gatehouse.vsix');
  node('scripts/build.mjs');
  node(
    'node_modules/@vscode/vsce/vsce',
    'package',
    '--no-dependencies',
    '--allow-missing-repository',
    '--no-rewrite-relative-links',
    '-o',
    vsix,
  );
  return vsix;
}

export class Stage {
  private server;
  private trust = false;
  browser;

  constructor(
    private readonly options: { prefix: string; folder: string; vsix: string; settings?: object },
  ) {}

  /** One server at a time: asking for the other kind of trust replaces it. */
  async serve({ trust = false } = {}) {
    if (this.server && trust !== this.trust) await this.stop();
    this.trust = trust;
    this.browser ??= await launchBrowser();
    return (this.server ??= await startCodeServer({ ...this.options, trust }));
  }

  async open(folder, { trust = false, ...pageOptions } = {}) {
    const { url } = await this.serve({ trust });
    return Window.open(this.browser, url, folder, pageOptions);
  }

  /** The server's own processes and their descendants. */
  processes() {
    const all = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((line) => /^\s*(\d+)\s+(\d+)\s*(.*)$/.exec(line)!)
      .map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));
    const under = (pid) =>
      all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...under(child.pid)]);
    return under(this.server.pid);
  }

  async stop() {
    await this.browser?.close();
    await this.server?.stop();
    this.browser = this.server = undefined;
  }
}

/** A process that has ended, but that nobody has reaped, is not alive. */
export function isAlive(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
