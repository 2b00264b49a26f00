import { posix } from 'node:path';
import { runShell } from '../process/shell';
import { asArguments } from '../testing/arguments';
import { isManifest } from '../testing/paths';
import { MINUTE_MS } from './limits';
import type { Run } from './run';

const FILES_AT_ONCE = 40;
const OUTPUT_SHOWN = 300;
/** A formatter runs these as code, and no Gate has seen the change yet. */
const SCRIPTED_SETTINGS = /(?:config|rc)\.[cm]?[jt]s$|^(?:Makefile|justfile)$/;

/** Runs the `format` command on the files that a Cog changed, and gives the checkpoint that results. */
export async function formatted(run: Run, checkpoint: string): Promise<string> {
  const { format, limits } = run.inputs.settings;
  if (format === undefined) return checkpoint;
  const { files: all } = await run.change(run.marks.step, checkpoint);
  const steering = all.find(
    ({ path }) => format.includes(path) || SCRIPTED_SETTINGS.test(posix.basename(path)),
  );
  if (steering ?? (/\b(?:npm|pnpm|yarn|bun) /.test(format) && all.some(({ path }) => isManifest(path)))) {
    await run.warn('The change is not formatted, since it edits what `format` would run.');
    return checkpoint;
  }
  const files = all.filter(({ after, role }) => after?.type === 'file' && role !== 'output');
  const { copy } = run.site;
  for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
    const { pass, variables, arePassable } = asArguments();
    const paths = files.slice(at, at + FILES_AT_ONCE).map(({ path }) => pass(path.replace(/^[-@]/, './$&')));
    if (!arePassable()) continue;
    const { exitCode, output } = await runShell([copy.toCopy(format.trim()), ...paths].join(' '), {
      cwd: copy.root,
      env: { ...copy.env(run.env), ...variables },
      timeoutMs: limits.test_minutes * MINUTE_MS,
      signal: run.signal,
    });
    if (exitCode !== 0)
      await run.warn(`\`format\` failed: ${(await run.redact(output)).trim().slice(0, OUTPUT_SHOWN)}`);
  }
  return (await run.site.collect(files.map(({ fromTop }) => fromTop))).checkpoint;
}
