import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { OWN_COMMAND } from './command';
import { AGENTS } from './registry';

/** Our own handlers, wherever they stand under `hooks`. */
function handlersIn(value: unknown, event = ''): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if ('command' in value && OWN_COMMAND.test(String(value.command))) return [[event, value]];
  return Object.entries(value).flatMap(([key, inner]) => handlersIn(inner, event || key));
}

/** The settings by which the agents switch hooks off. */
const SWITCHES =
  /"disableAllHooks"\s*:\s*true|"hooksConfig"\s*:\s*\{[^}]*\}|^\s*(features\.)?(codex_)?hooks\s*=\s*false/gm;

export function isHookSettings(path: string): boolean {
  return AGENTS.some(({ file, overrides = [] }) =>
    [file, ...overrides].some((name) => `/${path}`.endsWith(`/${name}`)),
  );
}

/** Whether an edit of an agent's settings alters or switches off our hooks. Adding them, or anything else, does not. */
export function altersHooks(before: string, after: string): boolean {
  const switches = (text: string): string[] =>
    (text.match(SWITCHES) ?? []).map((found) => found.replace(/\s/g, ''));
  if (switches(after).some((found) => !switches(before).includes(found))) return true;
  if (!OWN_COMMAND.test(before)) return false;
  const [old, now] = [before, after].map((text) =>
    handlersIn((parse(text.trim()) as { hooks?: unknown } | undefined)?.hooks),
  );
  // A plugin is ours as a whole.
  if (!old?.length) return before.replace(/\s/g, '') !== after.replace(/\s/g, '');
  return !old.every((handler) => now?.some((other) => isDeepStrictEqual(handler, other)));
}
