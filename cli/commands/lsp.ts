import { createRequire } from 'node:module';
import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('lsp')
    .description('start the language server, for any editor')
    .requiredOption('--stdio', 'talk over stdin and stdout')
    .option('--clientProcessId <pid>', 'exit when this process does')
    .addHelpText('after', '\nExample:\n  gatehouse lsp --stdio')
    // The server is a program of its own beside this one. It reads the options above from the command line.
    .action(() => void createRequire(__filename)('./server.js'));
}
