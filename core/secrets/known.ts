// The secrets within a project's reach, which are known by their values wherever those turn up.
import { parse } from 'dotenv';
import { keysOf, SHORTEST_KEY } from '../cogs/keys';
import type { CogHost } from '../cogs/types';
import type { Settings } from '../spec/settings';
import { filesWithSecrets } from './files';
import { isLocation, isPlaceholder, looksGenerated, looksRandom, namesCredential } from './looks';
import { isLocalSettings, isSecretFile } from './secret-file';
import { surroundedSpans } from './surroundings';

/** Where secrets are looked for, besides the environment. */
export interface Sources {
  root?: string;
  run?: string;
  settings?: Partial<Pick<Settings, 'cogs' | 'test' | 'setup' | 'guards'>>;
  host?: CogHost;
}

export interface KnownSecret {
  value: string;
  /** What it is, such as `the value of DB_PASSWORD`. Absent where nothing says that it is a credential. */
  rule?: string;
  /** From the project's root. */
  file?: string;
}

type Variable = [name: string, value: string];

/** A name and its value in any format of settings, in a comment too. */
const ENTRY =
  /(?<![\w.-])(?<name>[\w.-]{1,100})["']?(?:[ \t]*[=:][ \t]*|(?<=\bpassword) )(?:"(?<double>(?:\\.|[^"\\\n])*)"|'(?<single>[^'\n]*)'|(?<bare>[^\s"'`{[]\S*))/g;
const PGPASS_LINE = /^(?:[^:\n]*:){4}(.+)/gm;

function entriesIn(text: string): Variable[] {
  return Array.from(text.matchAll(ENTRY), ({ groups: { name = '', double, single, bare = '' } = {} }) => [
    name,
    double?.replace(/\\(["\\/])/g, '$1').replaceAll('\\n', '\n') ?? single ?? bare,
  ]);
}

/** The library takes quadratic time over a run of blank lines. */
const assignedIn = (text: string) => Object.entries(parse(text.replace(/\n\s*\n/g, '\n\n')));

function variablesIn(path: string, text: string): Variable[] {
  if (path.endsWith('.pgpass')) return entriesIn(text.replace(PGPASS_LINE, 'password=$1'));
  // Loaders differ on `#` within a value, so each way of reading it counts.
  return [...entriesIn(text), ...assignedIn(text), ...assignedIn(text.replace(/^[ \t]*#+/gm, ''))];
}

function isCredential([name, value]: Variable): boolean {
  const credential = namesCredential(name);
  if (!credential || isPlaceholder(value) || isLocation(value)) return false;
  // A password can be a word, but a sentence is a message about one.
  if (credential === 'yes') return !/^\p{Lu}\p{Ll}+(?: \p{Ll}+)*\.?$/u.test(value);
  return looksRandom(value) || (value.length >= 12 && !/[\s.]/.test(value) && /\d/.test(value));
}

function surrounded(text: string): Required<Omit<KnownSecret, 'file'>>[] {
  return surroundedSpans(text).map(({ rule, start, end }) => ({ rule, value: text.slice(start, end) }));
}

function secretsAmong(variables: Variable[], root = ''): KnownSecret[] {
  // A password that repeats the name of the user, the database or the project keeps nothing secret.
  const open = variables.filter(([name]) => !namesCredential(name)).map(([, value]) => value);
  const names = new Set([...open, ...root.split(/[/\\]/)]);
  return variables
    .flatMap(([name, value]) => {
      const lines = value.split(/\r?\n/).filter((line) => /^(?!-----)[^"{}]{8,}$/.test(line));
      const own = isCredential([name, value.trim()]) ? [value, ...lines] : [];
      return [...own, ...surrounded(value).map((inner) => inner.value)].map((secret) => ({
        value: secret.trim(),
        rule: `the value of ${name}`,
      }));
    })
    .filter(({ value }) => !names.has(value) || looksRandom(value));
}

export function namedIn(path: string, text: string, root?: string): KnownSecret[] {
  return secretsAmong(variablesIn(path, text), root).map((secret) => ({ ...secret, file: path }));
}

export function unnamedIn(text: string): string[] {
  return (text.match(/[\w+-]{12,}/g) ?? []).filter((word) =>
    /\d/.test(word) ? looksRandom(word) : looksGenerated(word),
  );
}

function secretsInFile(root: string, path: string, text: string): KnownSecret[] {
  if (!isSecretFile(path)) {
    // Source may hold any word under any name, and hiding that word everywhere would garble a record.
    const random = surrounded(text).filter(({ value }) => looksRandom(value));
    return random.map(({ value, rule }) => (isLocalSettings(path) ? { value, rule, file: path } : { value }));
  }
  return [...namedIn(path, text, root), ...unnamedIn(text).map((value) => ({ value }))];
}

function secretsInCommands({ test, setup, guards = {}, cogs = [] }: Sources['settings'] = {}): KnownSecret[] {
  const commands = [test, setup, ...Object.values(guards).map(({ run }) => run)]
    .concat(cogs.flatMap(({ command, acp, base_url }) => [command, acp, base_url]))
    .concat(cogs.flatMap(({ headers = {} }) => Object.entries(headers).map((header) => header.join(': '))))
    .join('\n');
  return [...secretsAmong(entriesIn(commands)), ...surrounded(commands)];
}

export async function knownSecrets({ root, run, settings, host = {} }: Sources): Promise<KnownSecret[]> {
  const keys = (await keysOf(settings?.cogs ?? [], host)).filter(
    (key) => key.length >= SHORTEST_KEY || !isPlaceholder(key),
  );
  const environment = Object.entries(process.env).map(([name, value = '']): Variable => [name, value]);
  const files = root === undefined ? [] : filesWithSecrets(root, run);
  return [
    ...keys.map((value) => ({ value, rule: "a Cog's key" })),
    ...files.flatMap(({ path, text }) => secretsInFile(root ?? '', path, text)),
    ...secretsAmong(environment, root),
    ...secretsInCommands(settings),
  ];
}
