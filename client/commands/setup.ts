import { join } from 'node:path';
import { Uri, commands, window } from 'vscode';
import { countText, listText } from '../../core/report/words';
import { SETTINGS_FILE } from '../../core/settings/root';
import { log, notify } from '../messages';
import { hasSettings } from '../projects/find';
import { rediscover } from '../projects/watch';
import { findModel } from '../services/models';
import type { Target } from '../target';
import { inert } from '../text';
import type { Commands, Gatehouse } from './command';
import { choose, pickProject } from './pick';

async function setUp(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  const editorModel = (await findModel())?.id;
  const { file, created, test, cogs } = await gatehouse.projects.host.initProject(root, { editorModel });
  await window.showTextDocument(Uri.file(file), { preview: false });
  await rediscover(gatehouse);
  const offer = (command: string) => () => commands.executeCommand(command, { root });
  const check = { 'Check Setup': offer('gatehouse.doctor') };
  const hooks = { 'Install Agent Hooks': offer('gatehouse.installHooks') };
  if (!created)
    return notify('info', `${SETTINGS_FILE} was there already, and is left as it is.`, {
      ...check,
      ...hooks,
    });
  const tests = test ? `Tests: ${test}.` : 'No test command was found; set `test`.';
  const workers =
    cogs.length > 0
      ? `Cogs: ${listText(cogs.map(({ id }) => id))}.`
      : 'No model or agent was found; list one under `cogs`.';
  const ready = test !== undefined && cogs.length > 0;
  notify(ready ? 'info' : 'warning', `Wrote ${SETTINGS_FILE}. ${tests} ${workers}`, {
    ...(ready ? { 'Run Loop': offer('gatehouse.runLoop') } : check),
    ...hooks,
  });
}

async function openSettings(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { root } = await pickProject(gatehouse, target);
  if (hasSettings(root)) await window.showTextDocument(Uri.file(join(root, SETTINGS_FILE)));
  else await setUp(gatehouse, { root });
}

export const setupCommands: Commands = {
  setUp,
  openSettings,

  async doctor(gatehouse, target) {
    const { root } = await pickProject(gatehouse, target);
    const findings = await gatehouse.projects.host.examineProject(root);
    for (const { title, advice } of findings) log.info(inert(`${title}: ${advice ?? 'ok'}`));
    const problems = findings.filter(({ ok }) => ok === false).length;
    const choices = findings
      .toSorted((a, b) => Number(a.ok === true) - Number(b.ok === true))
      .map(({ ok, title, advice }) => ({
        label: title,
        detail: advice,
        icon: ok === true ? 'pass' : ok ? 'warning' : 'error',
        value: advice,
      }));
    const advice = await choose(
      problems > 0 ? `${countText(problems, 'thing')} to mend before a run` : 'Ready to run',
      choices,
    );
    // The list cuts a long line short.
    if (advice)
      notify('info', advice, { [`Open ${SETTINGS_FILE}`]: () => openSettings(gatehouse, { root }) });
  },
};
