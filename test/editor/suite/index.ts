import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';
import { PATIENCE_MS } from '../support/until';

/** VS Code calls this in its extension host. */
export async function run() {
  const grep = process.env.GATEHOUSE_TEST_PATTERN;
  const mocha = new Mocha({ timeout: 3 * PATIENCE_MS, slow: 30_000, grep, failZero: true, color: false });
  for (const name of readdirSync(__dirname).sort())
    if (name.endsWith('.test.js')) mocha.addFile(join(__dirname, name));
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  writeFileSync(process.env.GATEHOUSE_TEST_RESULTS!, JSON.stringify({ failures }));
  if (failures) throw new Error(`${failures} failed.`);
}
