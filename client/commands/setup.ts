import { Uri, commands, window } from 'vscode';
import { SETTINGS_FILE, hasSettings, settingsPathIn } from '../../core/spec/root';
import { conclusionOf, detailOf } from '../../core/setup/finding';
import { listText } from '../../core/text';
import { log, notify, onClick } from '../messages';
import { rediscover, type Gatehouse } from '../gatehouse';
import type { Target } from '../target';
import { inert } from '../text';
import type { Commands } from './command';
import { choose, pickProject } from './pick';

async function setUp(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const { file, created, test, cogs, notes } = await gatehouse.projects.host.initProject(root);
  await window.showTextDocument(Uri.file(file), { preview: false });
  await rediscover(gatehouse);
  const offer = (command: string) => onClick(command, { root });
  const check = { 'Check Setup': offer('doctor') };
  const hooks = { 'Install Agent Hooks': offer('installHooks') };
  if (!created)
    return notify('info', `${SETTINGS_FILE} was there already, and is left as it is.`, {
      ...check,
      ...hooks,
    });
  const tests = test ? `Tests: ${test}.` : 'No test command was found; set `test`.';
  const found =
    cogs.length > 0
      ? `Cogs: ${listText(cogs.map(({ id }) => id))}.`
      : 'No model or agent was found; list one under `cogs`.';
  const ready = test !== undefined && cogs.length > 0;
  const told = [`Wrote ${SETTINGS_FILE}.`, tests, found, ...notes].join(' ');
  notify(ready && notes.length === 0 ? 'info' : 'warning', told, {
    ...(ready ? { 'Run Loop': offer('runLoop') } : check),
    ...hooks,
  });
}

async function openSettings(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  if (hasSettings(root)) await window.showTextDocument(Uri.file(settingsPathIn(root)));
  else await setUp(gatehouse, { root });
}

export const setupCommands: Commands = {
  async takeTour() {
    const open = () =>
      commands.executeCommand('workbench.action.openWalkthrough', 'gatehouse.gatehouse#start');
    // In a new profile the first call opens VS Code's own tour, whichever is asked for. The second opens ours.
    await open();
    await open();
  },
  setUp,
  openSettings,

  async doctor(gatehouse, target) {
    const { root } = await pickProject(gatehouse, target);
    const findings = await gatehouse.projects.host.examineProject(root);
    for (const found of findings) log.info(inert(`${found.title}: ${detailOf(found) ?? 'ok'}`));
    const choices = findings
      .toSorted((a, b) => Number(a.ok === true) - Number(b.ok === true))
      .map((found) => ({
        label: found.title,
        detail: detailOf(found),
        icon: found.ok === true ? 'pass' : found.ok ? 'warning' : 'error',
        value: detailOf(found),
      }));
    const advice = await choose(conclusionOf(findings), choices);
    // The list cuts a long line short.
    if (advice)
      notify('info', advice, { [`Open ${SETTINGS_FILE}`]: () => openSettings(gatehouse, { root }) });
  },
};
