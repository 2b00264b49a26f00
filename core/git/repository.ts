import { existsSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { upFrom } from '../places';
import { askGit, runGit } from './command';

export type Algorithm = 'sha1' | 'sha256';

export interface Repository {
  top: string;
  gitDir: string;
  commonDir: string;
  /** From the top to the root, with a slash at its end; empty when the root is the top. */
  prefix: string;
  algorithm: Algorithm;
  /** The user's global ignore file, which need not exist. */
  excludesFile: string;
  /** The attribute files outside the work tree, which need not exist. */
  attributeFiles: string[];
  /** Whether the config defines a filter other than plain Git LFS. */
  hasFilter: boolean;
  ignoreCase: boolean;
  /** As `identity` gives it. */
  user: string;
}

/** Every hook of an agent asks for its repository, and has no time to load simple-git. */
const askPlainly: typeof askGit = async (cwd, ...args) => (await runGit(args, { cwd })).toString();

/** Reads an entry of `git config --list -z`. */
export function settingOf(entry: string): [key: string, value: string] {
  const [key = '', ...value] = entry.split('\n');
  return [key, value.length > 0 ? value.join('\n') : 'true'];
}

async function configOf(root: string, ask = askGit): Promise<Map<string, string>> {
  return new Map((await ask(root, 'config', '--list', '-z')).split('\0').map(settingOf));
}

function isFilter([key, command]: [string, string]): boolean {
  return (
    /^(filter\..*|lfs\.extension\..*)\.(clean|smudge|process)$/.test(key) && !/^git[- ]lfs /.test(command)
  );
}

/** The nearest folder, from this one up, that holds a `.git`. */
export function nearestTop(folder: string): string | undefined {
  return upFrom(folder).find((each) => existsSync(join(each, '.git')));
}

/** Undefined when there is no repository, no git, or a repository that git itself refuses to open. */
export async function repositoryOf(root: string): Promise<Repository | undefined> {
  const real = realpathSync.native(root);
  if (nearestTop(real) === undefined) return undefined;
  const places = ['--show-toplevel', '--absolute-git-dir', '--git-common-dir', '--show-prefix'];
  const answers = await Promise.all([
    askPlainly(real, 'rev-parse', ...places),
    configOf(real, askPlainly),
  ]).catch(() => undefined);
  if (!answers) return undefined;
  const [found, config] = answers;
  const [top, gitDir, commonDir, prefix = ''] = found.split('\n');
  if (!top || !gitDir || !commonDir) return undefined;
  const globalFile = (key: string, name: string) => {
    const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', name);
    return resolve(top, (config.get(key) ?? usual).replace(/^~(?=\/)/, homedir));
  };
  return {
    top: resolve(top),
    gitDir: resolve(gitDir),
    commonDir: resolve(real, commonDir),
    prefix,
    algorithm: config.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1',
    excludesFile: globalFile('core.excludesfile', 'ignore'),
    attributeFiles: [
      '/etc/gitattributes',
      globalFile('core.attributesfile', 'attributes'),
      resolve(real, commonDir, 'info', 'attributes'),
    ],
    hasFilter: [...config].some(isFilter),
    ignoreCase: /^(true|yes|on|1)$/i.test(config.get('core.ignorecase') ?? ''),
    user: userIn(config),
  };
}

/** The repository whose top is this very folder. */
export async function repositoryAt(folder: string): Promise<Repository | undefined> {
  const repository = existsSync(join(folder, '.git')) ? await repositoryOf(folder) : undefined;
  return repository?.prefix === '' ? repository : undefined;
}

/** Who is at the keyboard, for a run's record: git's `Name <email>`, or else the account's name. */
export async function identity(root: string): Promise<string> {
  return userIn(await configOf(root).catch(() => new Map<string, string>()));
}

function userIn(config: Map<string, string>): string {
  const email = config.get('user.email');
  return [config.get('user.name'), email && `<${email}>`].filter(Boolean).join(' ') || accountName();
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no account.
    return `user ${process.getuid?.()}`;
  }
}
