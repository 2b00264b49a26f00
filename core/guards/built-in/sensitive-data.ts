import type { Change, FileInChange } from '../../change/change';
import { keysOf } from '../../cogs/keys';
import { envSecrets, isEnvFile } from '../../secrets/env-files';
import { linesOf, secretSpans } from '../../secrets/scan';
import { type SecretSpan, merged, occurrences } from '../../secrets/span';
import type { GuardContext } from '../context';
import { type GuardFinding, type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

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
async function addedSecrets(change: Change, file: FileInChange, known: Known[]): Promise<GuardFinding[]> {
  const text = await change.text(file.after);
  const spans = await spansIn(text, known);
  if (spans.length === 0) return [];
  const old = await change.text(file.before ?? movedFrom(change, file));
  const present = new Set((await spansIn(old, known)).map(({ start, end }) => old.slice(start, end)));
  const added = spans.filter(({ start, end }) => !present.has(text.slice(start, end)));
  return linesOf(text, added).map(({ rule, line }) => ({
    path: file.path,
    line,
    message: `adds a secret (${rule}).`,
  }));
}

/** Moving a file adds nothing, unless git ignored it where it was. */
function movedFrom({ files }: Change, { after }: FileInChange): FileInChange['before'] {
  return files.find((other) => !other.after && !other.ignored && other.before?.hash === after?.hash)?.before;
}

/** What a `.env` file that is committed holds is a stand-in, which tests may repeat. */
async function ignoredEnvValues(root: string, { before }: Change): Promise<Known[]> {
  const secrets = envSecrets(root).filter((secret) => secret.certain && isDistinctive(secret));
  const open = new Set(secrets.length > 0 ? await before.paths() : []);
  return secrets
    .filter(({ file }) => !open.has(file))
    .map(({ name, value }) => ({ rule: `the value of ${name}`, value }));
}

/** The change adds no credential: by its shape, or because it is a Cog's key or a value from a `.env` file. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { root, settings, host, change } = context;
  if (!change) return NO_CHANGE_YET;
  const keys = (await keysOf(settings.cogs, host))
    .map((value) => ({ rule: "a Cog's key", value }))
    .filter(isDistinctive);
  const keysAndValues = [...keys, ...(await ignoredEnvValues(root, change))];
  const found: GuardFinding[][] = [];
  for (const file of change.files) {
    if (!file.before && (await spansIn(file.path, keysAndValues)).length > 0)
      found.push([{ path: file.path, message: 'has a secret in its name.' }]);
    // An ignored `.env` file is where such values belong.
    found.push(await addedSecrets(change, file, file.ignored && isEnvFile(file.path) ? keys : keysAndValues));
  }
  const problems = found.flat();
  return resultOf(problems, { sensitive_data_detected: problems.length > 0 });
}
