import type { Change } from '../../change/change';
import { runGit } from '../../git/command';
import { splitPaths } from '../../git/names';
import { once, oncePer } from '../../remember';
import { isHarmless } from '../../secrets/harmless';
import { merged } from '../../secrets/span';
import { surroundedSpans } from '../../secrets/surroundings';
import { type Finder, addedSecrets } from '../added-secrets';
import type { GuardContext } from '../context';
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';
import { finderFor, isForExamples } from './sensitive-data';

/** Each search reads the whole project, and a person has to look anyway once a token is new. */
const MOST_FRUITLESS_SEARCHES = 5;

/** Git's search of the project's folder says where to look, and the earlier side of the change decides. */
async function earlierTextWith(value: string, root: string, { before }: Change): Promise<string | undefined> {
  const search = (...where: string[]) =>
    runGit(['grep', '-lzF', '--no-color', '--no-full-name', '-f', '-', ...where], {
      cwd: root,
      input: value,
    });
  const listed = await search('--', ':/')
    .catch(() => search('--no-index', '--exclude-standard'))
    .then(splitPaths, () => []);
  for (const path of listed) {
    const text = await before.read(path);
    if (text.includes(value)) return text;
  }
  return undefined;
}

/** Tells whether the project had a value before the change. */
function oldIn(root: string, change: Change) {
  const texts: string[] = [];
  let fruitless = 0;
  return oncePer(async (value: string) => {
    if (texts.some((text) => text.includes(value))) return true;
    const text = fruitless < MOST_FRUITLESS_SEARCHES && (await earlierTextWith(value, root, change));
    if (text) texts.push(text);
    else fruitless++;
    return !!text;
  });
}

/** The change adds no token to a test, doc or example that would have stopped it in source. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change, root } = context;
  if (!change) return NO_CHANGE_YET;
  const stopper = once(() => finderFor(context, change));
  const find: Finder = async (text, file) => {
    if (file.ignored || !isForExamples(file)) return [];
    const likely = surroundedSpans(text).filter(
      ({ certainty, start, end }) => certainty === 'likely' && !isHarmless(text.slice(start, end)),
    );
    const stopped = likely.length > 0 ? await (await stopper())(text, file) : [];
    return merged(likely).filter(
      ({ start, end }) => !stopped.some((one) => one.start < end && start < one.end),
    );
  };
  const problems = await addedSecrets(change, find, 'what may be a secret', oldIn(root, change));
  return resultOf(problems, { possible_secret: problems.length > 0 });
}
