import type { SecretStorage } from 'vscode';

/** A key is filed under the origin that it was entered for, so no project's `base_url` can collect another's. */
export interface Keys {
  get(origin: string): Thenable<string | undefined>;
  set(origin: string, key: string): Thenable<void>;
  remove(origin: string): Thenable<void>;
}

export function keysIn(secrets: SecretStorage): Keys {
  const nameOf = (origin: string) => `key:${origin}`;
  return {
    get: (origin) => secrets.get(nameOf(origin)),
    set: (origin, key) => secrets.store(nameOf(origin), key),
    remove: (origin) => secrets.delete(nameOf(origin)),
  };
}
