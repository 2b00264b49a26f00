// Runs one command of the built CLI after another in this process, so that the code is loaded and compiled once.
// Each message is a command. It is answered when the process would have exited: when nothing is left to wait for.
const { Readable } = require('node:stream');

const cli = process.argv[2];
const home = process.cwd();
let start;

process.on('message', ({ cwd, args, env, input }) => {
  const printed = { stdout: '', stderr: '' };
  for (const name of Object.keys(printed)) {
    process[name].write = (text) => {
      printed[name] += text;
      return true;
    };
  }
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  const began = performance.now();
  process.uptime = () => (performance.now() - began) / 1000;
  process.argv = [process.execPath, cli, ...args];
  process.chdir(cwd);

  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    process.chdir(home);
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit']) process.removeAllListeners(event);
    process.stdout.removeAllListeners('error');
    process.send({ ...printed, exitCode: process.exitCode ?? 0 });
    process.exitCode = undefined;
  });
  // Loading the CLI runs its first command.
  if (start) start();
  else ({ start } = require(cli));
});
