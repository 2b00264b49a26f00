// Hooks call `gatehouse` on PATH. For a user without the CLI, a script of that name starts the extension's own copy.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { ExtensionContext } from 'vscode';
import { Refusal } from '../../core/faults';

const MARK = 'Written by the Gatehouse extension, which keeps it up to date.';

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

export class CliScript {
  readonly folder = join(homedir(), '.local', 'bin');
  readonly file = join(this.folder, 'gatehouse');
  /** Whether programs that the editor did not start can find it. */
  readonly isOnUsersPath = (process.env.PATH ?? '').split(delimiter).includes(this.folder);

  constructor(private readonly context: ExtensionContext) {}

  get isWritten(): boolean {
    return existsSync(this.file) && readFileSync(this.file, 'utf8').includes(MARK);
  }

  /** Called again at each start, since an update moves the extension and may move the editor's Node. */
  write(): void {
    if (existsSync(this.file) && !this.isWritten)
      throw new Refusal(`${this.file} exists already. Put ${this.folder} on PATH.`);
    const [node, cli] = [process.execPath, this.context.asAbsolutePath('dist/gatehouse.js')];
    mkdirSync(this.folder, { recursive: true });
    const script = `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${quoted(node)} ${quoted(cli)} "$@"\n`;
    writeFileSync(this.file, script, { mode: 0o755 });
    if (process.platform === 'win32') {
      const call = `"${node}" "${cli}"`.replaceAll('%', '%%');
      const lines = [`@rem ${MARK}`, '@setlocal', '@set ELECTRON_RUN_AS_NODE=1', `@${call} %*`, ''];
      writeFileSync(`${this.file}.cmd`, lines.join('\r\n'));
    }
    if (this.isOnUsersPath) return;
    // For agents in the editor's terminals, and for those that other extensions start.
    this.context.environmentVariableCollection.append('PATH', delimiter + this.folder);
    if (!process.env.PATH?.endsWith(this.folder)) process.env.PATH += delimiter + this.folder;
  }
}
