import { createConnection } from './protocol';
import { serve } from './serve';

// The transport is named on the command line: `--stdio` or `--node-ipc`.
serve(createConnection());
