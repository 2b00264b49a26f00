import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { stringify } from 'yaml';
import type { CogHost } from '../cogs/types';
import { distrust } from '../copy/trust';
import { codeOf } from '../faults';
import { settingsPathIn } from '../spec/root';
import type { CogSettings } from '../spec/settings';
import { withOtherProjects } from '../gating/projects';
import { listFiles } from '../git/files';
import { detectTestCommand } from '../testing/detect';
import { flatten } from '../text';
import { AGENT_COGS, detectCogs } from './detect-cogs';

export interface Initialised {
  /** The absolute path of `gatehouse.yaml`. */
  file: string;
  /** False when the file was there already; it is then left as it is. */
  created: boolean;
  /** What was detected, whether or not it was written. */
  test?: string;
  cogs: CogSettings[];
  /** What was found but left out, or needs something done first. */
  notes: string[];
}

const yaml = (value: object) => stringify(value, { version: '1.1', lineWidth: 0 }).trimEnd();
const commented = (value: object) => yaml(value).replace(/^/gm, '# ');

/** The file is shared, so a command that holds on one system alone, by a path or by Python's name, is left out. */
function testText(test: string | undefined, hasOthers: boolean): string {
  if (!test)
    return `# No test command was detected. Name yours; exit 0 means that the tests pass.\n${commented({ test: 'npm test' })}`;
  if (hasOthers)
    return `# The project has several test commands, which are detected for each change. To use one for all:\n${commented({ test })}`;
  if (!/^(?:\S*[\\/]|python)/.test(test)) return `# Exit 0 means that the tests pass.\n${yaml({ test })}`;
  return `# The test command differs between systems, so each machine detects its own. To use one for all:\n${commented({ test })}`;
}

async function settingsText(
  root: string,
  { test, cogs }: Pick<Initialised, 'test' | 'cogs'>,
): Promise<string> {
  const all = withOtherProjects(root, { prefix: '', command: test }, await listFiles(root));
  const examples = [
    { id: 'local', api: 'ollama', model: 'a-name-from-ollama-list' },
    AGENT_COGS.find(({ id }) => id === 'codex'),
  ];
  return `# Gatehouse's settings. Every key is optional; \`gatehouse doctor\` checks them.

${testText(test, all.test !== test || all.unrun.length > 0)}

# Who does the work, cheapest first. A run moves down the list when a Cog is getting nowhere.
${cogs.length > 0 ? yaml({ cogs }) : commented({ cogs: examples })}

# Secrets, protected files and weakened tests are guarded already. To add to that:
# gates: [release-approval]
# guards:
#   lint: { run: npm run lint }
# protect: ["migrations/**"]

# A limit on cost needs the \`price\` of each Cog that reports none, in dollars per million tokens: { input: 1, output: 4 }
# limits: { attempts: 12, minutes: 30, cost_usd: 5 }
`;
}

/** Writes a first `gatehouse.yaml`, unless there is one. */
export async function initProject(root: string, host: CogHost = {}): Promise<Initialised> {
  const { cogs, leftOut } = await detectCogs(root, host);
  const untrusted = cogs.flatMap(
    ({ command }) => (command && distrust({ command, env: process.env }, root)) || [],
  );
  const found = {
    file: settingsPathIn(root),
    test: detectTestCommand(root),
    cogs,
    notes: [...leftOut, ...untrusted],
  };
  try {
    await writeFile(found.file, await settingsText(root, found), { flag: 'wx' });
    return { ...found, created: true };
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    return { ...found, created: false };
  }
}

/** What was done and what needs a look, as sentences. `ready`: the new file has all that a run needs. */
export function tellInit({ file, created, test, cogs, notes }: Initialised) {
  const name = basename(file);
  if (!created)
    return { done: [`${name} was there already, and is left as it is.`], notes: [], ready: false };
  const names = cogs.map(({ id, model }) => (model ? `${id} (${model})` : id)).join(', ');
  const lacks = flatten([
    !test && 'No test command was found; set `test`.',
    !names && 'No model or agent was found; list one under `cogs`.',
  ]);
  const done = [`Wrote ${name}.`, test && `Tests: ${test}.`, names !== '' && `Cogs: ${names}.`];
  return { done: flatten(done), notes: [...lacks, ...notes], ready: lacks.length === 0 };
}
