import type { Change } from '../../change/change';
import { runGit } from '../../git/command';
import { oncePer } from '../../remember';
import { Copies } from '../../secrets/copies';
import { unreadForSecrets } from '../../secrets/files';
import { type KnownSecret, knownSecrets, namedIn } from '../../secrets/known';
import { looksOdd, looksRandom, seemsMadeUp } from '../../secrets/looks';
import { secretSpans } from '../../secrets/scan';
import { isLocalSettings, isSecretFile } from '../../secrets/secret-file';
import { type Shaped, merged } from '../../secrets/span';
import { type Finder, type Holder, addedSecrets } from '../added-secrets';
import type { GuardContext } from '../context';
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

/** Where people write credentials that they made up. */
const EXAMPLES =
  /\.(?:mdx?|rst|adoc)$|(?:^|[/._-])(?:example|sample|template|fixture|mock|doc)s?(?:[/._-]|$)/i;

/** The folders of a Java package, such as `com/example`, say nothing of what a file is for. */
const PACKAGE = /(?<=\bsrc\/main\/(?:java|kotlin|scala|groovy)\/).*\/|\b(?:com|org)\/example\//;

export const isForExamples = ({ path, role }: Holder) =>
  (role !== 'source' && role !== 'manifest') || EXAMPLES.test(path.replace(PACKAGE, ''));

/** A file of secrets that says it is for tests or development. */
const OF_STAND_INS =
  /(?:^|[/._-])(?:test(?:ing)?|e2e|ci|dev(?:elopment|container)?|docker|defaults?)(?:[/._-]|$)/i;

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
export async function finderFor(context: GuardContext, change: Change): Promise<Finder> {
  const known = new Copies((await knownSecrets(context)).filter((secret) => isDistinctive(secret)));
  const isStandIn = oncePer((file: string) => isCommitted(context.root, change, file));
  return async (text, file) => {
    const { path, ignored } = file;
    const holdsExamples = ignored || isForExamples(file);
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

/** The change adds no credential. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change } = context;
  if (!change) return NO_CHANGE_YET;
  const problems = await addedSecrets(change, await finderFor(context, change), 'a secret');
  return resultOf(
    problems,
    { sensitive_data_detected: problems.length > 0 },
    unreadForSecrets(context.root, context.run),
  );
}
