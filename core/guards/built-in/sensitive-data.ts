import type { Change, FileInChange } from '../../change/change';
import { roleByContent } from '../../change/role';
import { runGit } from '../../git/command';
import { oncePer } from '../../remember';
import { Copies } from '../../secrets/copies';
import { type KnownSecret, knownSecrets, namedIn } from '../../secrets/known';
import { looksOdd, looksRandom, seemsMadeUp } from '../../secrets/looks';
import { secretSpans } from '../../secrets/scan';
import { isLocalSettings, isSecretFile } from '../../secrets/secret-file';
import { type Shaped, merged } from '../../secrets/span';
import type { GuardContext } from '../context';
import { type GuardFinding, type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

/** Where people write credentials that they made up. */
const EXAMPLES =
  /\.(?:mdx?|rst|adoc)$|(?:^|[/._-])(?:example|sample|template|fixture|mock|doc)s?(?:[/._-]|$)/i;

/** The folders of a Java package, such as `com/example`, say nothing of what a file is for. */
const PACKAGE = /(?<=\bsrc\/main\/(?:java|kotlin|scala|groovy)\/).*\/|\b(?:com|org)\/example\//;
/** A file of secrets that says it is for tests or development. */
const OF_STAND_INS =
  /(?:^|[/._-])(?:test(?:ing)?|e2e|ci|dev(?:elopment|container)?|docker|defaults?)(?:[/._-]|$)/i;

/** Windows PowerShell writes UTF-16, also onto the end of a file in another encoding. */
const withoutWideZeros = (text: string) =>
  text.includes('\0') ? text.replace(/(?:[\t-~]\0){4,4096}/g, (wide) => wide.replaceAll('\0', '')) : text;

/** Whether a known value is unusual enough to stop a run. Redaction asks for less. */
function isDistinctive({ value, rule }: KnownSecret, shortest = 12): boolean {
  return rule !== undefined && value.length >= shortest && looksOdd(value) && !seemsMadeUp(value);
}

/** A label, or a password such as `admin123` or `localdev1`. */
const NOT_PRIVATE = /\s|123|local|dev|postgres|mysql/i;

/** In a file of secrets, 8 characters are enough for a password. Other short values are often the names of secrets. */
const passwordsIn = (path: string, text: string) =>
  namedIn(path, text)
    .filter((secret) => isDistinctive(secret, 8) && !NOT_PRIVATE.test(secret.value))
    .filter(({ rule = '', value }) => /(?:pass(?:word|wd)?|pwd?)$/i.test(rule) || looksRandom(value));

/** What a committed `.env` file holds is a stand-in, which tests may repeat. */
async function isCommitted(root: string, { before }: Change, path: string): Promise<boolean> {
  if (!(await before.paths()).includes(path)) return false;
  // Outside a repository, a file that is not ignored is as open as a committed one.
  return (await runGit(['ls-files', '--', path], { cwd: root }).catch(() => path)).length > 0;
}

/** Finds the secrets that stop a change, in a text of the given file. */
async function finderFor(context: GuardContext, change: Change) {
  const known = new Copies((await knownSecrets(context)).filter((secret) => isDistinctive(secret)));
  const isStandIn = oncePer((file: string) => isCommitted(context.root, change, file));
  return async (
    text: string,
    { path, role, ignored }: Pick<FileInChange, 'path' | 'role' | 'ignored'>,
  ): Promise<Shaped[]> => {
    const holdsExamples =
      ignored || (role !== 'source' && role !== 'manifest') || EXAMPLES.test(path.replace(PACKAGE, ''));
    const spans: Shaped[] = [];
    const isPrivate = isSecretFile(path) && !holdsExamples && !OF_STAND_INS.test(path);
    const own = isPrivate ? new Copies(passwordsIn(path, text)).in(text) : [];
    for (const { secret, share, start, end } of [...known.in(text), ...own]) {
      // An ignored `.env` file is where such values belong.
      if (share < 0.5 || (secret.file && ignored && (isSecretFile(path) || isLocalSettings(path)))) continue;
      if (secret.file && (await isStandIn(secret.file))) continue;
      spans.push({ rule: secret.rule ?? '', start, end });
    }
    const sure = (await secretSpans(text)).filter(
      ({ certainty }) => certainty === 'certain' || (certainty === 'likely' && !holdsExamples),
    );
    return merged([...sure, ...spans]);
  };
}

/**
 * The earlier texts in which a secret counts as old: this file's, and those of changed files that git did not
 * ignore.
 */
async function textsBefore(change: Change, file: FileInChange): Promise<string[]> {
  const sources = change.files.filter((other) => other === file || !other.ignored);
  return Promise.all(sources.map(({ before }) => change.text(before).then(withoutWideZeros)));
}

function findingsAt(path: string, text: string, spans: Shaped[]): GuardFinding[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return spans.map(({ rule, start }) => {
    for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return { path, line, message: `adds a secret (${rule}).` };
  });
}

/** The secrets that the change's commits add, other than those that are `told` already. */
async function inHistory(
  { superseded }: Change,
  find: Awaited<ReturnType<typeof finderFor>>,
  told: Set<string>,
) {
  const found: GuardFinding[] = [];
  for (const file of superseded?.files ?? []) {
    const { path, commit } = file;
    const text = withoutWideZeros(await file.text());
    const role = await roleByContent(path, () => file.text());
    for (const { rule, start, end } of await find(text, { path, role, ignored: false })) {
      const value = text.slice(start, end);
      if (told.has(value)) continue;
      told.add(value);
      if ((await file.textsBefore()).some((one) => withoutWideZeros(one).includes(value))) continue;
      const advice = 'Rewrite the history without it, or revoke the secret.';
      const line = text.slice(0, start).split('\n').length;
      found.push({
        path,
        line,
        message: `has a secret (${rule}) in commit ${commit.slice(0, 10)}. ${advice}`,
      });
    }
  }
  return found;
}

/**
 * The change adds no credential. Whole files are compared, not diffs: a private key spans lines, an ignored, huge
 * or binary file has no diff, and a secret that was there already is not this change's doing, even on a line that it edits.
 */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change } = context;
  if (!change) return NO_CHANGE_YET;
  const find = await finderFor(context, change);
  const found: GuardFinding[][] = [];
  const told = new Set<string>();
  for (const file of change.files) {
    if (!file.before && (await find(file.path, file)).length > 0)
      found.push([{ path: file.path, message: 'has a secret in its name.' }]);
    const text = withoutWideZeros(await change.text(file.after));
    const spans = await find(text, file);
    const old = spans.length > 0 ? await textsBefore(change, file) : [];
    const added = spans.filter(({ start, end }) => !old.some((one) => one.includes(text.slice(start, end))));
    found.push(findingsAt(file.path, text, added));
    for (const { start, end } of added) told.add(text.slice(start, end));
  }
  const problems = [...found.flat(), ...(await inHistory(change, find, told))];
  return resultOf(problems, { sensitive_data_detected: problems.length > 0 });
}
