import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/built';

/** Aider's own limit, which is not a setting: one reply and three reflections. */
export const ATTEMPTS = 4;
/** Enough for any of the programs twice over; a small model that passes it is repeating itself. */
export const OUTPUT_TOKENS = 768;
const TIMEOUT_SECONDS = 3600;
const MESSAGE = 'Fix the code so that the tests pass.';

export interface Job {
  root: string;
  /** A throwaway home folder. */
  home: string;
  file: string;
  test: string;
  url: string;
  aider: string;
  /** Aider's edit format; by default its own choice for a model that it does not know. */
  format?: string;
  args?: string[];
  env?: Record<string, string>;
  /** Another build of Gatehouse. */
  cli?: string;
}

function run(program: string, args: string[], { root, home, env: more }: Job, env = {}) {
  const options = {
    cwd: root,
    env: { PATH: process.env.PATH, HOME: home, ...more, ...env },
    maxBuffer: 2 ** 28,
  };
  return new Promise<{ exitCode: number | string; stdout: string; stderr: string }>((done) => {
    const finish = (error, stdout, stderr) => done({ exitCode: error?.code ?? 0, stdout, stderr });
    execFile(program, args, options, finish).stdin!.end();
  });
}

/** Each runs to its end and gives a word on how it ended. */
export const CONTENDERS = {
  async gatehouse(job: Job) {
    const cog = { id: 'local', api: 'openai-chat', base_url: job.url, model: 'local' };
    const settings = {
      test: job.test,
      cogs: [
        { ...cog, context_tokens: 8192, max_output_tokens: OUTPUT_TOKENS, timeout_seconds: TIMEOUT_SECONDS },
      ],
      limits: { attempts: ATTEMPTS, minutes: 240 },
    };
    writeFileSync(join(job.root, 'gatehouse.yaml'), JSON.stringify(settings));
    const { stdout, stderr } = await run(
      process.execPath,
      [job.cli ?? CLI, 'run', '--json', ...(job.args ?? [])],
      job,
    );
    const events = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    return (
      events
        .flatMap(({ verdict, state, outcome, message }) => verdict ?? state ?? outcome ?? message ?? [])
        .join(' ') + stderr
    );
  },

  /** Aider is given the file to mend, and everything that would spend tokens on other things is turned off. */
  async aider(job: Job) {
    const flags = `--auto-test --yes-always --no-auto-commits --map-tokens 0 --max-chat-history-tokens 1000000
      --no-suggest-shell-commands --no-detect-urls --no-check-update --no-analytics --no-show-model-warnings
      --no-show-release-notes --no-gitignore --no-pretty --no-stream --model openai/local --timeout ${TIMEOUT_SECONDS}`;
    const args = [
      ...flags.split(/\s+/),
      '--test-cmd',
      job.test,
      ...(job.format ? ['--edit-format', job.format] : []),
    ];
    const env = { OPENAI_API_BASE: job.url, OPENAI_API_KEY: 'none', LITELLM_LOCAL_MODEL_COST_MAP: 'True' };
    const { stdout, exitCode } = await run(
      job.aider,
      [...args, ...(job.args ?? []), '--message', MESSAGE, job.file],
      job,
      env,
    );
    return `exit ${exitCode}, ${stdout.match(/^Applied edit/gm)?.length ?? 0} edits`;
  },
};
