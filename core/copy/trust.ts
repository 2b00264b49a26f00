// Agents trust a folder by its path, so they do not trust a copy. Each is given the trust that its user gave the
// project, for this start only. Their own settings are read, and never written.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { quote } from 'shell-quote';
import { parse as parseToml } from 'smol-toml';
import { listAt, textAt, valueAt } from '../json';
import { namesIn, textIn } from '../disk';
import { nearestTop } from '../git/repository';
import { isInside, realPathOf, upFrom } from '../places';

export interface AgentStart {
  command: string;
  env: NodeJS.ProcessEnv;
}

interface TrustedPlaces {
  /** The project's root, its repository's top, and the main work tree's top: any may be the one that is trusted. */
  folders: [root: string, ...tops: string[]];
  copy: { top: string; root: string };
  toCopy(this: void, text: string): string;
  /** For files that an agent is handed. */
  scratch: string;
}

/** Unreadable settings count as empty: the agent reports those itself. */
function read(file: string, parse: (text: string) => unknown = parseJsonc): unknown {
  try {
    return parse(textIn(file));
  } catch {
    return undefined;
  }
}

function written(file: string, json: unknown): string {
  writeFileSync(file, JSON.stringify(json));
  return file;
}

/** The command with more arguments for this program, where it starts that program by name. */
function withArguments(command: string, program: string, argumentsOf: () => string[]): string {
  const lead = String.raw`(?:^|[;&|(]\s*)(?:(?:\w+=\S*|env|exec|npx|bunx|-y|--yes)\s+)*`;
  const start = new RegExp(
    String.raw`${lead}"?(?:[^\s"]*[\\/])?(?:${program})(?:@\S+|\.exe|\.cmd)?"?(?=\s|$)`,
    'g',
  );
  const quoted = (text: string) => (process.platform === 'win32' ? `"${text}"` : quote([text]));
  return command.replace(start, (found) => [found, ...argumentsOf().map(quoted)].join(' '));
}

/** A rule writes `C:\work` as `/c/work`. */
function inRule(path: string): string {
  if (process.platform !== 'win32') return path;
  return path.replaceAll('\\', '/').replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** Claude Code takes a project's allow rules only if it is trusted. A rule may also name the project by its path. */
function claudeArguments(
  env: NodeJS.ProcessEnv,
  { folders, copy, toCopy, scratch }: TrustedPlaces,
): string[] {
  const [root] = folders;
  const projects = valueAt(read(join(env.CLAUDE_CONFIG_DIR ?? homedir(), '.claude.json')), 'projects');
  const isTrusted = folders.some(
    (folder) => valueAt(projects, folder.replaceAll('\\', '/'), 'hasTrustDialogAccepted') === true,
  );
  const own = ['settings.json', 'settings.local.json'].map((name) => read(join(root, '.claude', name)));
  const users = read(join(env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json'));
  const rulesOf = (files: unknown[], kind: string) =>
    files.flatMap((file) => listAt(file, 'permissions', kind)).filter((rule) => typeof rule === 'string');
  // In a rule for files, `//` starts at the disk's root, `~/` at home, and `/` at the project.
  const moved = (rule: string) => {
    const whole = rule.replace(/^(Read|Edit|Write)\(~\//, (_, tool: string) => `${tool}(/${homedir()}/`);
    const inCopy = toCopy(whole.replace('(//', '(\0/')).replace('\0', '/');
    return inCopy === whole ? rule : inCopy;
  };
  const anchored = (rule: string) =>
    rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool: string) => `${tool}(/${inRule(copy.root)}/`);
  const renamed = (files: unknown[], kind: string) =>
    rulesOf(files, kind).flatMap((rule) => (moved(rule) === rule ? [] : moved(rule)));
  const granted = (kind: string) =>
    rulesOf(isTrusted ? own : [], kind)
      .map(moved)
      .map(anchored);
  const permissions = {
    allow: [...granted('allow'), ...renamed([users], 'allow')],
    additionalDirectories: granted('additionalDirectories'),
    ask: renamed([...own, users], 'ask'),
    deny: renamed([...own, users], 'deny'),
  };
  if (Object.values(permissions).every((rules) => rules.length === 0)) return [];
  return ['--settings', written(join(scratch, 'claude.json'), { permissions })];
}

function codexArguments(env: NodeJS.ProcessEnv, { folders, copy }: TrustedPlaces): string[] {
  const config = read(join(env.CODEX_HOME ?? join(homedir(), '.codex'), 'config.toml'), parseToml);
  const level = folders.map((folder) => textAt(config, 'projects', folder, 'trust_level')).find(Boolean);
  if (level !== 'trusted' && level !== 'untrusted') return [];
  const keyOf = (path: string) => (path.includes("'") ? JSON.stringify(path) : `'${path}'`);
  const entries = [...new Set([copy.top, copy.root])].map(
    (path) => `${keyOf(path)}={trust_level='${level}'}`,
  );
  return ['-c', `projects={${entries.join(',')}}`];
}

/** Gemini CLI's list, and what it says of the project: the longest path that holds a folder decides. */
function geminiTrust(env: NodeJS.ProcessEnv, root: string) {
  const usual = join(env.GEMINI_CLI_HOME ?? homedir(), '.gemini', 'trustedFolders.json');
  const rules = Object.entries(valueAt(read(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? usual)) ?? {});
  const [, level = 'DO_NOT_TRUST'] =
    rules
      .filter(([path, rule]) => isInside(realPathOf(rule === 'TRUST_PARENT' ? dirname(path) : path), root))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return { rules, level };
}

function geminiVariables(env: NodeJS.ProcessEnv, { folders: [root], copy, scratch }: TrustedPlaces) {
  const { rules, level } = geminiTrust(env, root);
  if (rules.length === 0) return {};
  const others = rules.filter(([path]) => !upFrom(copy.root).includes(path));
  const list = {
    ...Object.fromEntries(others),
    [copy.top]: level === 'TRUST_PARENT' ? 'TRUST_FOLDER' : level,
  };
  return { GEMINI_CLI_TRUSTED_FOLDERS_PATH: written(join(scratch, 'gemini.json'), list) };
}

/** Cursor's agent leaves a marker for each folder that its user has trusted. */
function cursorTrusts(folders: string[]): boolean {
  const projects = join(homedir(), '.cursor', 'projects');
  return namesIn(projects).some((name) =>
    folders.includes(textAt(read(join(projects, name, '.workspace-trusted')), 'workspacePath')),
  );
}

/** What to do, when the command starts an agent that will refuse to work in a project that it does not trust. */
export function distrust({ command, env }: AgentStart, project: string): string | undefined {
  const starts = (program: string) => withArguments(command, program, () => ['-']) !== command;
  const advice = (program: string) =>
    `\`${program}\` does not trust this folder yet, and will refuse to work. Start it here once, and trust the folder.`;
  const root = realPathOf(project);
  if (starts('cursor-agent') && !/ (?:--trust|--force|--yolo|-f)\b/.test(command))
    return cursorTrusts([root, nearestTop(root) ?? root]) ? undefined : advice('cursor-agent');
  if (!starts('gemini') || /--skip-trust|--(?:experimental-)?acp|GEMINI_CLI_TRUST/.test(command))
    return undefined;
  const settings = read(join(env.GEMINI_CLI_HOME ?? homedir(), '.gemini', 'settings.json'));
  const asks =
    valueAt(settings, 'security', 'folderTrust', 'enabled') !== false &&
    env.GEMINI_CLI_TRUST_WORKSPACE !== 'true';
  return asks && geminiTrust(env, root).level === 'DO_NOT_TRUST' ? advice('gemini') : undefined;
}

export function withTrust({ command, env }: AgentStart, places: TrustedPlaces): AgentStart {
  const forClaude = withArguments(command, 'claude|claude-code', () => claudeArguments(env, places));
  const forCursor = withArguments(forClaude, 'cursor-agent', () =>
    cursorTrusts(places.folders) ? ['--trust'] : [],
  );
  return {
    command: withArguments(forCursor, 'codex', () => codexArguments(env, places)),
    env: { ...env, ...geminiVariables(env, places) },
  };
}
