import type { MessageReader } from 'vscode-languageserver';
import { createConnection } from './protocol';
import { serve } from './serve';
import { StdoutWriter } from './stdout-writer';

// The transport is named on the command line: `--stdio` or `--node-ipc`. The library takes a stream beside a writer,
// though its types do not say so, and only for a stream does it exit when the editor is gone.
serve(
  process.argv.includes('--stdio')
    ? createConnection(process.stdin as unknown as MessageReader, new StdoutWriter())
    : createConnection(),
);
