// Remakes docs/images from the installed .vsix: GATEHOUSE_CODE_SERVER=PREFIX npx tsx test/editor/screenshots.ts
// The tests, checkpoints and Gates in the pictures are real. The models' replies are scripted.
import { join } from 'node:path';
import { startModelServer } from '../support/model-server';
import { CART, RIGHT, USELESS, WEAKENING, makeProject, settingsFor } from './support/cart';
import { ROOT, Stage, makeScratch, packageExtension } from './support/stage';
import type { Window } from './support/window';

const GATE = `id: ask-when-unsure
name: Ask when unsure
stage: post_run
guards: [confidence-guard, loop-guard]
then: human_review_required
reviewers: [maintainer]
when: lines_changed > 200 or confidance < 0.8`;

const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'breadcrumbs.enabled': false,
  'comments.openView': 'never',
  'editor.occurrencesHighlight': 'off',
  'window.commandCenter': false,
  'workbench.layoutControl.enabled': false,
};

/** Without the title bar and the status bar, which name the folder and the server. */
async function shoot({ page }: Window, name, height) {
  const top = (await page.locator('.part.activitybar').boundingBox())!.y;
  await page.screenshot({
    path: join(ROOT, 'docs/images', `${name}.png`),
    clip: { x: 0, y: top, width: page.viewportSize()!.width, height },
  });
}

async function tidy(window: Window) {
  await window.command('Notifications: Clear All Notifications');
  await window.page.mouse.move(0, 0);
}

async function gateCheck(window: Window) {
  await window.openFile('ask-when-unsure.yaml');
  await window.page.locator('.squiggly-error').waitFor({ state: 'attached' });
  await window.editorText('confidance').getByText('confidance').hover();
  await window.page.locator('.monaco-hover').getByText('Did you mean').waitFor();
  const hover = (await window.page.locator('.monaco-resizable-hover').first().boundingBox())!;
  await shoot(window, 'gate', Math.ceil(hover.y + hover.height));
}

async function run(window: Window) {
  await window.showPanel();
  await window.widenSideBar(400);
  for (const view of ['Agent Turns', 'Checkpoints', 'Gates'])
    await window.view(view).locator('.pane-header').click();
  await window.command('Gatehouse: Run Loop');
  await window.toast('Resolved').waitFor();
  await window.inlineAction(window.row(/^Attempt 3/), 'Open Diff');
  await window.row(/^Attempt 3/).click();
  await window.page.locator('.multiDiffEditor .char-insert').first().waitFor({ state: 'attached' });
  await window.page.locator('.multiDiffEditor .view-line [class^=mtk]:not(.mtk1)').first().waitFor();
  await tidy(window);
  await shoot(window, 'run', 462);
}

async function review(window: Window) {
  await window.row(/^Resolved, 3 attempts/).click();
  await window.command('View: Close All Editors');
  await window.command('Gatehouse: Run Loop');
  await window.review();
  await window.thread('A test was weakened').waitFor();
  await window.page.locator('.multiDiffEditor .char-delete').first().waitFor({ state: 'attached' });
  await tidy(window);
  await shoot(window, 'review', 462);
}

async function main() {
  const prefix = process.env.GATEHOUSE_CODE_SERVER;
  if (!prefix) throw new Error('Set GATEHOUSE_CODE_SERVER to the prefix of a code-server.');
  const folder = makeScratch();
  const stage = new Stage({ prefix, folder, vsix: packageExtension(folder), settings: SETTINGS });
  const usage = { input: 2_400, output: 180 };
  const server = await startModelServer(
    [USELESS, USELESS, RIGHT, WEAKENING].map((text) => ({ text, usage })),
  );
  const gateFile = 'specs/gates/ask-when-unsure.yaml';
  const project = makeProject({
    ...CART,
    'gatehouse.yaml': settingsFor(server.url, ['small', 'large']),
    [gateFile]: GATE,
  });
  try {
    const window = await stage.open(project.root, { viewport: { width: 1200, height: 700 } });
    await gateCheck(window);
    project.write({ [gateFile]: GATE.replace('confidance', 'confidence') });
    await run(window);
    project.write(CART);
    await review(window);
  } finally {
    await stage.stop();
    await server.close();
  }
}

void main();
