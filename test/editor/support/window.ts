import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { PATIENCE_MS, until } from './until';

/** A VS Code window in a browser, worked as a person would work it. */
export class Window {
  constructor(readonly page: Page) {}

  static async open(browser: Browser, url, folder, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1100 }, ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    const kind = folder.endsWith('.code-workspace') ? 'workspace' : 'folder';
    const window = new Window(page);
    // A page can come up without ever listing its files, so it is loaded again.
    await until(async () => {
      await page.goto(`${url}/?${kind}=${encodeURIComponent(folder)}`);
      await window.ready(PATIENCE_MS / 3);
    });
    return window;
  }

  /** The explorer lists the files only once the window is connected to its server. */
  async ready(timeout = PATIENCE_MS) {
    await this.page.locator('.sidebar .monaco-list-row').first().waitFor({ timeout });
  }

  /** Leaving the page is what tells the server to end the extension host. */
  async close() {
    this.page.on('dialog', (dialog) => void dialog.accept());
    await this.page.goto('about:blank');
    await this.page.context().close();
  }

  get input() {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  choice(text) {
    return this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text }).first();
  }

  /** Tries again, since an extension's commands are listed only some time after the window opens. */
  private async quickOpen(typed, wanted) {
    const label = this.page
      .locator('.quick-input-list .label-name')
      .getByText(wanted, { exact: true })
      .first();
    await until(async () => {
      // An open palette keeps the list that it opened with.
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.page.keyboard.press('F1');
      await this.input.fill(typed, { timeout: 5_000 });
      await label.waitFor({ timeout: 5_000 });
    });
    await this.pickByKeys(label);
  }

  /** Goes down the open list to the row that holds this, and presses Enter. */
  async pickByKeys(inside, list = this.page.locator('.quick-input-list')) {
    const focused = list.locator('.monaco-list-row.focused');
    await inside.waitFor();
    await until(async () => {
      const [row, wanted] = [
        await focused.boundingBox({ timeout: 1_000 }).catch(() => null),
        await inside.boundingBox(),
      ];
      if (row && wanted.y >= row.y && wanted.y < row.y + row.height) return;
      await this.page.keyboard.press(row && wanted.y < row.y ? 'ArrowUp' : 'ArrowDown');
      throw new Error('The row was not reached.');
    });
    await this.page.keyboard.press('Enter');
  }

  async enterOnRow(name) {
    await this.showPanel();
    await this.pickByKeys(this.row(name), this.view('Runs'));
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(name) {
    await this.quickOpen(name, name);
    await this.tab(name).waitFor();
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  }

  async pick(text) {
    await this.choice(text).click();
  }

  async answer(title, text) {
    await this.page.locator('.quick-input-title').filter({ hasText: title }).waitFor();
    await this.input.fill(text);
    await this.page.keyboard.press('Enter');
  }

  get activityIcon() {
    return this.page
      .locator('.activitybar .action-item')
      .filter({ has: this.page.locator('a[aria-label^="Gatehouse"]') });
  }

  async showPanel() {
    await this.command('Gatehouse: Focus on Runs View');
    await this.view('Runs').waitFor();
  }

  async widenSideBar(width) {
    const { x, y, width: now } = (await this.page.locator('.part.sidebar').boundingBox())!;
    await this.page.mouse.move(x + now, y + 200);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, y + 200, { steps: 3 });
    await this.page.mouse.up();
  }

  view(name) {
    return this.page
      .locator('.pane')
      .filter({ has: this.page.locator(`.pane-header h3:text-is("${name}")`) });
  }

  row(name, view = 'Runs') {
    return this.view(view).getByRole('treeitem', { name }).first();
  }

  async inlineAction(row, name) {
    await until(async () => {
      await row.hover();
      await row.getByRole('button', { name }).click({ timeout: 3_000 });
    });
  }

  async menuAction(row, name) {
    const item = this.page.getByRole('menuitem', { name });
    await row.click({ button: 'right' });
    // A menu ignores the mouse for its first moments, but not the keyboard.
    await item.hover();
    await this.page.keyboard.press('Enter');
    await item.waitFor({ state: 'hidden' });
  }

  toast(text) {
    return this.page.locator('.notification-toast').filter({ hasText: text }).first();
  }

  async dialogButton(name) {
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true }).click();
  }

  tab(name) {
    return this.page.locator('.tabs-container .tab').filter({ hasText: name }).first();
  }

  editorText(text) {
    return this.page.locator('.editor-instance .view-line').filter({ hasText: text }).first();
  }

  /** A finding or a comment, on its line. */
  thread(text) {
    return this.page.locator('.review-widget').filter({ hasText: text }).first();
  }

  /** Opens the review from the notification that a person is needed. */
  async review(link = 'Review') {
    await this.toast('needs you').getByRole('link', { name: link }).click();
  }

  /** Keeps a picture of this state, if GATEHOUSE_PICTURES names a folder for them. */
  async picture(name) {
    const folder = process.env.GATEHOUSE_PICTURES;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }

  get status() {
    return this.page.locator(
      '.statusbar-item:is([id$="gatehouse.running"], [id$="gatehouse.waiting"]):visible',
    );
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }
}
