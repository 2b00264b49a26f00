import { keysOf } from '../../cogs/keys';
import { listFiles } from '../../git/files';
import { envSecrets, isEnvFile } from '../../secrets/env-files';
import { linesOf, secretSpans } from '../../secrets/scan';
import { type SecretSpan, merged, occurrences } from '../../secrets/span';
import type { FileChange } from '../../workspace/types';
import type { GuardContext } from '../context';
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';
import { textOf } from '../versions';

interface Known {
  rule: string;
  value: string;
}

/** Stopping a run takes more certainty than hiding a word does. */
const isDistinctive = ({ value }: { value: string }) =>
  value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value);

async function spansIn(text: string, known: Known[]): Promise<SecretSpan[]> {
  const copies = known.flatMap(({ rule, value }) =>
    occurrences(text, value).map((span) => ({ ...span, rule })),
  );
  return merged([...(await secretSpans(text)), ...copies]);
}

/**
 * Whole files are compared, not diffs: a private key spans lines, an ignored, huge or binary file has no diff, and
 * a secret that was in the file already is not this change's doing, even on a line that it edits.
 */
async function addedSecrets(context: GuardContext, change: FileChange, known: Known[]): Promise<string[]> {
  const text = await textOf(context, change.after);
  const spans = await spansIn(text, known);
  if (spans.length === 0) return [];
  const old = await textOf(context, change.before ?? movedFrom(context, change));
  const present = new Set((await spansIn(old, known)).map(({ start, end }) => old.slice(start, end)));
  const added = spans.filter(({ start, end }) => !present.has(text.slice(start, end)));
  return linesOf(text, added).map(({ rule, line }) => `${change.path}:${line} adds a secret (${rule}).`);
}

/** Moving a file adds nothing, unless git ignored it where it was. */
function movedFrom({ change }: GuardContext, { after }: FileChange): FileChange['before'] {
  return change?.changes.find((other) => !other.after && !other.ignored && other.before?.hash === after?.hash)
    ?.before;
}

/** What a `.env` file that is committed holds is a stand-in, which tests may repeat. */
async function ignoredEnvValues(root: string): Promise<Known[]> {
  const secrets = envSecrets(root).filter((secret) => secret.certain && isDistinctive(secret));
  const open = new Set(secrets.length > 0 ? await listFiles(root) : []);
  return secrets
    .filter(({ file }) => !open.has(file))
    .map(({ name, value }) => ({ rule: `the value of ${name}`, value }));
}

/** The change adds no credential: by its shape, or because it is a Cog's key or a value from a `.env` file. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { root, settings, host, workspace, change } = context;
  if (!change) return NO_CHANGE_YET;
  const keys = (await keysOf(settings.cogs, host))
    .map((value) => ({ rule: "a Cog's key", value }))
    .filter(isDistinctive);
  const keysAndValues = [...keys, ...(await ignoredEnvValues(root))];
  await workspace.fetch(change.changes.flatMap(({ after }) => after ?? []));
  const found: string[][] = [];
  for (const file of change.changes) {
    if (!file.before && (await spansIn(file.path, keysAndValues)).length > 0)
      found.push([`${file.path} has a secret in its name.`]);
    // An ignored `.env` file is where such values belong.
    found.push(
      await addedSecrets(context, file, file.ignored && isEnvFile(file.path) ? keys : keysAndValues),
    );
  }
  const problems = found.flat();
  return resultOf(problems, { sensitive_data_detected: problems.length > 0 });
}
