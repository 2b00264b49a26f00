import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse } from 'shell-quote';
import { expect, vi } from 'vitest';
import { copyOf } from '../../test/support/copy';
import { project, tempFolder } from '../../test/support/project';
import { posix } from '../../test/support/workspace';

const json = (file) => JSON.parse(readFileSync(file, 'utf8'));

async function startedWith(command, homeFilesFor, files = {}) {
  const { root } = project(files);
  vi.stubEnv('HOME', tempFolder(homeFilesFor(root)));
  const copy = await copyOf(root);
  const start = copy.agent(command, {});
  return { top: copy.top, words: parse(start.command), env: start.env };
}

posix.for([true, false])(
  "Claude Code gets the project's allow rules only if it is trusted there (%s)",
  async (isTrusted) => {
    const { top, words } = await startedWith(
      'A=1 claude -p --model claude',
      (root) => ({
        '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: isTrusted } } }),
        '.claude/settings.json': JSON.stringify({
          permissions: { deny: [`Read(/${root}/keys/**)`, 'WebFetch'] },
        }),
      }),
      {
        '.claude/settings.json': JSON.stringify({
          permissions: { allow: ['Bash(npm test)', 'Edit(/src/**)'] },
        }),
      },
    );
    expect(words).toEqual(['A=1', 'claude', '--settings', expect.any(String), '-p', '--model', 'claude']);
    expect(json(words[3]).permissions).toMatchObject({
      allow: isTrusted ? ['Bash(npm test)', `Edit(/${top}/src/**)`] : [],
      deny: [`Read(/${top}/keys/**)`],
    });
  },
);

posix.for(['trusted', 'untrusted', undefined])(
  'Codex is told that the copy is %s, as the project is',
  async (level) => {
    const { top, words } = await startedWith('npx -y @openai/codex@latest exec -', (root) => ({
      '.codex/config.toml': level ? `[projects."${root}"]\ntrust_level = "${level}"` : '',
    }));
    expect(words.slice(3, -2)).toEqual(level ? ['-c', `projects={'${top}'={trust_level='${level}'}}`] : []);
  },
);

posix.for([
  [(root) => ({ [dirname(root)]: 'TRUST_FOLDER' }), 'TRUST_FOLDER'],
  [(root) => ({ [`${root}/src`]: 'TRUST_PARENT' }), 'TRUST_FOLDER'],
  [(root) => ({ [dirname(root)]: 'TRUST_FOLDER', [root]: 'DO_NOT_TRUST' }), 'DO_NOT_TRUST'],
  [() => ({ [process.env.GATEHOUSE_HOME]: 'TRUST_FOLDER' }), 'DO_NOT_TRUST'],
])(
  'Gemini CLI gets a list in which the copy has the trust of the project (%#)',
  async ([rulesFor, level]) => {
    const { top, env } = await startedWith('./agent.sh', (root) => ({
      '.gemini/trustedFolders.json': JSON.stringify(rulesFor(root)),
    }));
    expect(json(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH)[top]).toBe(level);
  },
);
