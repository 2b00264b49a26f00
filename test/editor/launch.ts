// npm run test:editor -- [suite | ui] [PATTERN]
// `suite/` runs inside the extension host: of desktop VS Code, which is downloaded, or of the code-server whose
// prefix GATEHOUSE_CODE_SERVER names. `ui/` clicks through the installed .vsix, and needs code-server and chromium.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';
import '../support/no-providers';
import { prepareSuite, runInCodeServer, runInDesktop } from './support/host-suite';
import { Stage, makeScratch, node, packageExtension } from './support/stage';
import { PATIENCE_MS } from './support/until';

const [part, pattern = ''] = process.argv.slice(2);
const prefix = process.env.GATEHOUSE_CODE_SERVER;

async function runUi(stage) {
  const mocha = new Mocha({ timeout: 4 * PATIENCE_MS, slow: 30_000, grep: pattern, failZero: true });
  mocha.suite.ctx.stage = stage;
  const folder = join(__dirname, 'ui');
  for (const name of readdirSync(folder).sort())
    if (name.endsWith('.test.ts')) mocha.addFile(join(folder, name));
  return (await new Promise((resolve) => mocha.run(resolve))) === 0;
}

async function main() {
  if (part && part !== 'suite' && part !== 'ui')
    throw new Error(`There is no part "${part}": it is suite or ui.`);
  const folder = makeScratch();
  process.env.GATEHOUSE_TEST_PATTERN = pattern;
  const workspace = await prepareSuite(folder);
  if (!prefix) {
    console.log('Skipping the UI tests: they need GATEHOUSE_CODE_SERVER.');
    node('scripts/build.mjs');
    return part !== 'ui' && runInDesktop(folder, workspace);
  }
  const stage = new Stage({ prefix, folder, vsix: packageExtension(folder) });
  try {
    const suitePassed = part === 'ui' || (await runInCodeServer(stage, workspace));
    return (part === 'suite' || (await runUi(stage))) && suitePassed;
  } finally {
    await stage.stop();
  }
}

void main().then((passed) => process.exit(passed ? 0 : 1));
