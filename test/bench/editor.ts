// How long activation takes, and the longest that the extension host is blocked, in code-server.
// GATEHOUSE_CODE_SERVER=PREFIX npm run bench -- editor [FILES]
import { prepareSuite, runInCodeServer } from '../editor/support/host-suite';
import { Stage, makeScratch, packageExtension } from '../editor/support/stage';

async function main() {
  const prefix = process.env.GATEHOUSE_CODE_SERVER;
  if (!prefix) return console.log('Skipped: GATEHOUSE_CODE_SERVER does not name a code-server.');
  const folder = makeScratch();
  process.env.GATEHOUSE_BENCH_FILES = process.argv[2] ?? '50000';
  const workspace = await prepareSuite(folder, 'weigh');
  const stage = new Stage({ prefix, folder, vsix: packageExtension(folder) });
  const measured = await runInCodeServer(stage, workspace).finally(() => stage.stop());
  process.exit(measured ? 0 : 1);
}

void main();
