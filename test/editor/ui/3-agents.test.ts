import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUGGY, CART, FIXED } from '../support/cart';
import { isAlive } from '../support/stage';
import { until } from '../support/until';
import { scene } from './scene';

const ENDLESS = `require('node:fs').writeFileSync('cart.js', 'half an edit');
require('node:fs').writeFileSync(process.argv[2], String(process.pid));
setInterval(() => {}, 1000);`;

const settingsWith = (cog) => ({
  'gatehouse.yaml': JSON.stringify({ test: 'node --test', cogs: [{ id: 'agent', ...cog }] }),
});

describe('a project that has not met Gatehouse', () => {
  const set = scene(() => ({ ...CART, 'endless.js': ENDLESS, 'ops/deploy.yaml': 'kind: Deployment\n' }));
  const running = (name) => set.stage.processes().filter(({ command }) => command.includes(`/dist/${name}`));

  it('does not activate the extension', async () => {
    const { window } = set;
    await window.activityIcon.waitFor();
    await window.openFile('deploy.yaml');
    await window.command('Developer: Show Running Extensions');
    // Extensions that wait for the end of start-up are the last to be activated.
    const names = window.page.locator('.runtime-extensions-editor .name');
    await names.filter({ hasText: 'Merge Conflict' }).waitFor();
    assert.ok(!(await names.allTextContents()).includes('Gatehouse'));
  });

  it('is set up from the empty view', async () => {
    const { window, project } = set;
    await window.activityIcon.click();
    await window.view('Runs').getByRole('button', { name: 'Set Up' }).click();
    await window.toast('Wrote gatehouse.yaml').waitFor();
    assert.match(project.read('gatehouse.yaml'), /^test: npm test$/m);
    await window.view('Runs').getByRole('button', { name: 'Run Loop' }).last().waitFor();
    await window.command('Gatehouse: Check Setup');
    await window.choice('Tests: npm test').waitFor();
    await window.page.keyboard.press('Escape');
  });

  it("puts an ACP agent's requests to the person", async () => {
    const { window, project } = set;
    project.write(settingsWith({ acp: `node "${join(__dirname, '../support/asking-agent.mjs')}"` }));
    await window.command('Gatehouse: Run Loop');
    await window.page
      .locator('.monaco-dialog-box')
      .filter({ hasText: 'Run the codemod on ./cart.js' })
      .waitFor();
    await window.dialogButton('Refuse');
    await window.page.locator('.monaco-list-row[aria-label^="Attempt 1, No output"]').waitFor();
    assert.strictEqual(project.read('cart.js'), BUGGY);
    await window.dialogButton('Allow Once');
    await window.toast('Resolved').waitFor();
    assert.strictEqual(project.read('cart.js'), FIXED);
  });

  it('has its files untouched, and no process left, when the extension host is killed mid-run', async () => {
    const { window, project } = set;
    const pidFile = join(project.root, '../agent.pid');
    project.write({ 'cart.js': BUGGY, ...settingsWith({ command: `node endless.js "${pidFile}"` }) });
    await window.command('Gatehouse: Run Loop');
    const agent = await until(() => Number(/\d+/.exec(readFileSync(pidFile, 'utf8'))![0]));
    const hosts = running('host.js');
    for (const extensionHost of new Set(hosts.map(({ parent }) => parent)))
      process.kill(extensionHost, 'SIGKILL');

    for (const pid of [agent, ...hosts.map((host) => host.pid)]) await until(() => assert.ok(!isAlive(pid)));
    assert.strictEqual(project.read('cart.js'), BUGGY);
    await window.page.reload();
    await window.row(/^Cancelled/).waitFor();
  });
});
