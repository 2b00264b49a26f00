import { asArguments } from './arguments';
import { type Edit, type Rewritten, rewrite } from './rewrite';
import { SELECTORS } from './selectors';
import { targetOf, type Wanted } from './targets';

/** Commands that only mention a runner, or start it where our environment variables do not reach. */
const NOT_A_RUN = /^(?:cd|echo|rm|mkdir|cp|docker|podman|ssh)\b|\b(?:install|(?:ba)?sh -c) /;
const OTHER_RUNNER = /^(?:npx )?\S+ test(?: |$)/;
const LATER_CHECK = /\b(?:tests?|specs?|e2e|integration|tsc|tsd|mypy|pyright)\b/;
/** Linters and clean-ups name the tests' folder without running it. */
const TIDIES = /^(?:npx )?(?:\S*lint|prettier|standard|ruff|black|flake8|rimraf)\b/;

/**
 * The command narrowed to these tests, if it starts exactly one runner that can select them. Each name is in one of
 * `variables`, which the command refers to between quotes.
 */
export function selection(
  root: string,
  line: string,
  wanted: Wanted[],
): (Rewritten & { variables: Record<string, string> }) | undefined {
  if (wanted.length === 0 || wanted.some((one) => typeof one !== 'string' && one.kind === 'crash'))
    return undefined;
  const { pass, variables, arePassable } = asArguments();
  const selected: boolean[] = [];
  const rewritten = rewrite(root, line, (words, folder) => {
    const command = words.join(' ');
    const selector = SELECTORS.find(({ starts }) => starts.test(command));
    if (!selector || NOT_A_RUN.test(command)) return words;
    const start = selector.starts.exec(command)?.[0] ?? '';
    const count = words.findIndex((_, at) => words.slice(0, at + 1).join(' ').length >= start.length) + 1;
    const targets = wanted.map((one) => targetOf(one, folder));
    const looksLikeOption = targets.some(({ file = '' }) => /^[-@]/.test(file));
    const args = looksLikeOption
      ? undefined
      : selector.select({ args: words.slice(count), targets, folder, pass });
    selected.push(args !== undefined);
    return args ? [...words.slice(0, count), ...args] : words;
  });
  return selected.length === 1 && selected[0] && arePassable() ? { ...rewritten, variables } : undefined;
}

/** The line's first test runner, and the tests and type checks that follow it, `posttest` included. */
export function checksOf(root: string, line: string): string[] {
  const checks: string[] = [];
  const note: Edit = (words) => {
    const command = words.join(' ');
    const isRunner = OTHER_RUNNER.test(command) || SELECTORS.some(({ starts }) => starts.test(command));
    const isLater = checks.length > 0 && LATER_CHECK.test(command);
    if ((isRunner || isLater) && !NOT_A_RUN.test(command) && !TIDIES.test(command)) checks.push(command);
    return words;
  };
  rewrite(root, line, note, { posts: true });
  return checks;
}
