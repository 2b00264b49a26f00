// `gatehouse hook AGENT` runs at every prompt, so it has an entry of its own, without the parser of arguments.
import { messageOf } from '../core/faults';
import { hook } from './commands/hook';
import { EXIT } from './exit';

// As in main.ts.
delete process.env.ELECTRON_RUN_AS_NODE;

hook(process.argv[3] ?? '').catch((error: unknown) => {
  console.error(`gatehouse: ${messageOf(error)}`);
  process.exitCode = EXIT.fault;
});
