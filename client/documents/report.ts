import { ViewColumn, window } from 'vscode';
import { inBackground } from '../messages';
import type { Projects } from '../projects/projects';
import { coalesce } from '../coalesce';

/** Each new page scrolls back to the top, so a live run redraws it only when there is news. */
const REDRAW_PAUSE_MS = 2_000;

const reveals = new Map<string, () => void>();

/** The page that `gatehouse report --format html` prints. It runs no script and loads nothing. */
export async function showReport(projects: Projects, root: string, run: string): Promise<void> {
  const html = await projects.host.htmlReport(root, run);
  const reveal = reveals.get(run);
  if (reveal) return reveal();

  const panel = window.createWebviewPanel('gatehouse.report', `Run ${run}`, ViewColumn.Active, {
    enableFindWidget: true,
    localResourceRoots: [],
  });
  panel.webview.html = html;
  reveals.set(run, () => panel.reveal());

  const redraw = coalesce(async () => {
    const page = await projects.host.htmlReport(root, run);
    if (reveals.has(run)) panel.webview.html = page;
  }, REDRAW_PAUSE_MS);
  let drawn = '';
  const following = projects.onRunsChanged((moved) => {
    if (moved?.view.run !== run) return;
    const news = `${moved.view.status} ${moved.view.attempts.length}`;
    if (news !== drawn) inBackground(redraw);
    drawn = news;
  });
  panel.onDidDispose(() => {
    reveals.delete(run);
    following.dispose();
  });
}
