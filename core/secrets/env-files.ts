import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { globSync } from 'tinyglobby';

const MAX_BYTES = 1024 * 1024;
const TEMPLATE = /(?:example|sample|template|dist)(?:\.env)?$/;
const SECRET_NAME = /key|token|secret|pass|pwd|credential|auth|salt|private|dsn|signature/i;
const PLACEHOLDER = /^(?:password|secret|changeme|postgres|example|default|testing|enabled|disabled)$/i;
/** Words, numbers, versions, host names, addresses and paths: hiding these would garble every record. */
const SETTING =
  /^(?:[A-Za-z]{1,15}|[\d.:-]+|[a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?|\w+:\/\/[^?]{0,60}|[.~]*\/.*)$/;

export interface EnvSecret {
  /** From the project's root. */
  file: string;
  name: string;
  value: string;
  /** The variable's name says that it is a credential. */
  certain: boolean;
}

function secretOf(file: string, name: string, text: string): EnvSecret[] {
  const password = /^[\w+]+:\/\/[^:/]*:([^@/]+)@/.exec(text)?.[1];
  const value = password ?? text;
  const certain =
    password !== undefined || (SECRET_NAME.test(name) && !/_(?:url|uri|file|path)$/i.test(name));
  const secret = certain ? value.length >= 6 : value.length >= 12 && !SETTING.test(value);
  return secret && !PLACEHOLDER.test(value) ? [{ file, name, value, certain }] : [];
}

function variablesIn(file: string): [string, string][] {
  try {
    return statSync(file).size > MAX_BYTES ? [] : Object.entries(parse(readFileSync(file)));
  } catch {
    // What this user cannot read, the tests and the Cog cannot print either.
    return [];
  }
}

export function isEnvFile(path: string): boolean {
  return /(?:^|\/)\.env(?:rc|\.[^/]*)?$|\.env$/.test(path) && !TEMPLATE.test(path);
}

/** The values in a project's `.env` files that must not be shown. Templates such as `.env.example` hold none. */
export function envSecrets(root: string): EnvSecret[] {
  const files = globSync(['**/.env', '**/.env.*', '**/*.env', '**/.envrc'], {
    cwd: root,
    deep: 3,
    expandDirectories: false,
    ignore: ['**/node_modules/**'],
  });
  return files
    .filter(isEnvFile)
    .flatMap((file) => variablesIn(join(root, file)).flatMap(([name, value]) => secretOf(file, name, value)));
}
