// `gatehouse plan check` from a cold CLI: a 50-task plan that names 50 files in five languages, in projects of growing size.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { interleaved, printTable, timed } from './measure';
import { CLI } from '../support/built';

const TASKS = 50;
const methods = (write) => Array.from({ length: 40 }, (_, n) => write(`step${n}`, n)).join('\n');
const SOURCES = {
  ts: () =>
    `export class Cart {\n${methods((name, n) => `  ${name}(rate: number): number {\n    return this.items.map((item) => item.price * rate)[${n}];\n  }`)}\n}\n`,
  py: () =>
    `class Cart:\n${methods((name, n) => `    def ${name}(self, rate):\n        return [item.price * rate for item in self.items][${n}]\n`)}\n`,
  go: () =>
    `package shop\n\ntype Cart struct{ items []Item }\n${methods((name, n) => `func (c *Cart) ${name}(rate int) int {\n\treturn c.items[${n}].price*rate + len(c.items)\n}\n`)}`,
  rs: () =>
    `pub struct Cart;\nimpl Cart {\n${methods((name, n) => `    pub fn ${name}(&self, rate: u32) -> u32 {\n        self.items[${n}].price * rate\n    }`)}\n}\n`,
  java: () =>
    `class Cart {\n${methods((name, n) => `  public int ${name}(int rate) {\n    return items.get(${n}).price() * rate + items.size();\n  }`)}\n}\n`,
};
const EXTENSIONS = Object.keys(SOURCES);
const pathOf = (n) => `packages/p${n % 50}/src/m${Math.floor(n / 2500)}/file${n}.${EXTENSIONS[n % 5]}`;

function planText(spoil) {
  const tasks = Array.from({ length: TASKS }, (_, n) => ({
    id: `t${n}`,
    description: `Change step ${n}`,
    depends_on: n === 0 ? [] : [`t${n - 1}`],
    files: [spoil && n % 10 === 0 ? pathOf(n).replace('file', 'flie') : pathOf(n)],
    symbols: [{ file: pathOf(n), name: spoil && n % 10 === 1 ? 'Cart.stpe7' : 'Cart.step7' }],
    creates: { files: [`new/file${n}.ts`], symbols: [{ file: pathOf(n), name: 'Cart.tax' }] },
  }));
  return JSON.stringify({ tasks });
}

async function measure(root, count) {
  const texts = EXTENSIONS.map((extension) => SOURCES[extension]());
  for (let n = 0; n < count; n++) {
    mkdirSync(dirname(join(root, pathOf(n))), { recursive: true });
    writeFileSync(join(root, pathOf(n)), texts[n % 5]);
  }
  execFileSync('git', ['init', '-q'], { cwd: root });
  execFileSync('git', ['add', '-A'], { cwd: root });
  const check = (spoil, expected) => () =>
    timed(() => {
      const options = { cwd: root, input: planText(spoil), encoding: 'utf8' as const };
      const { stdout } = spawnSync(process.execPath, [CLI, 'plan', 'check', '-', '--json'], options);
      const { outcome, warnings } = JSON.parse(stdout);
      if (outcome !== expected || warnings.length > 0) throw new Error(stdout);
    });
  const times = await interleaved({
    'Sound plan': check(false, 'ok'),
    '10 wrong names': check(true, 'unresolved'),
    'Starting Node alone': () => timed(() => spawnSync(process.execPath, ['-e', ''])),
  });
  return { Files: count, ...times };
}

async function main() {
  const rows = [];
  for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [500, 50_000]) {
    const root = mkdtempSync(join(tmpdir(), 'gatehouse-plan-'));
    rows.push(await measure(root, count).finally(() => rmSync(root, { recursive: true })));
  }
  printTable(`Checking a plan of ${TASKS} tasks, ms (target: under 1,000)`, rows);
}

void main();
