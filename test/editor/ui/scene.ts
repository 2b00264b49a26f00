// What the UI tests share: a window on a project, closed again after the tests of one `describe`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../../support/model-server';
import { makeProject } from '../support/cart';
import { CLI, ROOT, type Stage } from '../support/stage';
import type { Window } from '../support/window';

const FAILURES = join(ROOT, '.vscode-test/failures');

/** `filesFor` is given the URL of a model server, whose replies each test pushes on `replies`. `workspace` names a file among them to open. */
export function scene(filesFor: (url: string) => object, { workspace, ...options }: any = {}) {
  const replies: any[] = [];
  const set = { replies } as {
    replies: any[];
    stage: Stage;
    window: Window;
    server: Awaited<ReturnType<typeof startModelServer>>;
    project: ReturnType<typeof makeProject>;
  };

  before(async function () {
    set.server = await startModelServer((request) => {
      const reply = replies.shift();
      return typeof reply === 'function' ? reply(request) : reply;
    });
    set.project = makeProject(filesFor(set.server.url));
    set.stage = this.stage;
    set.window = await set.stage.open(join(set.project.root, workspace ?? ''), options);
  });

  afterEach(async function () {
    replies.length = 0;
    // One test's notifications must not answer for the next one's.
    if (this.currentTest?.state !== 'failed')
      return set.window.command('Notifications: Clear All Notifications');
    mkdirSync(FAILURES, { recursive: true });
    await set.window.page.screenshot({
      path: join(FAILURES, `${this.currentTest.title.replace(/\W+/g, '-').slice(0, 60)}.png`),
    });
  });

  after(async () => {
    await set.window?.close();
    await set.server.close();
  });
  return set;
}

/** Runs the CLI as a terminal would, and gives its exit code. The signal kills it outright. */
export async function inTerminal(cwd, args, signal?: AbortSignal) {
  const cli = spawn(process.execPath, [CLI, ...args], { cwd, stdio: 'ignore' });
  signal?.addEventListener('abort', () => cli.kill('SIGKILL'));
  return (await once(cli, 'exit'))[0];
}
