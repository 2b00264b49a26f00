// Puts a span of checkpoints before the Gates, by rules that no unanswered turn has touched.
import { changeOf } from '../change/change';
import { isProse, roleOf } from '../change/role';
import { gateChange, judgeUnrecorded, type Gated } from '../gating/gate';
import { rulesBefore, type Rules } from '../gating/rules';
import { subjectBetween } from '../gating/subject';
import { TestResults } from '../gating/tested';
import type { Tested } from '../gating/try-tests';
import { availability } from '../guards/availability';
import { referenceId } from '../spec/reference';
import { createRedactor, type Redactor } from '../secrets/redact';
import type { Span, Workspace } from '../workspace/types';
import { AGENTS } from '../agents/registry';
import { asJudged } from './asides';
import { supersededAt } from './commits';
import { rootOf, type TurnOf } from './conversation';
import { withoutFilesOf } from './spans';

/** The results that may be stored. One whose failures hold a secret is not: redacted, it would not compare with the next. */
async function storable(tested: Tested, { hideCredentials }: Redactor): Promise<Tested> {
  const kept: Tested = {};
  for (const side of ['before', 'after'] as const) {
    const run = tested[side];
    const text = run?.failures
      .flatMap(({ test, exception, assertion }) => [test, exception, assertion])
      .join('\n');
    if (!text || (await hideCredentials(text)) === text) kept[side] = run;
  }
  return kept;
}

/** This process's environment, without the agents' keys. */
function envForTests(root: string): NodeJS.ProcessEnv {
  const keys = AGENTS.flatMap((each) => each.keyVariables?.(root) ?? []);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !keys.includes(name)));
}

/** No bound command runs and no Cog is paid for what may be the person's unfinished work. */
function builtInPartOf({ settings, active }: Rules): Rules {
  const guards = active.guards.filter((guard) => availability(guard, settings).runs === 'built-in');
  const ids = guards.map(({ id }) => id);
  const gates = active.gates.filter((gate) => gate.guards.every((guard) => ids.includes(referenceId(guard))));
  return { settings, active: { ...active, gates, guards, further: {} } };
}

export class Judge {
  /** `open` are the turns whose findings nobody has answered. */
  constructor(
    readonly workspace: Workspace,
    readonly open: TurnOf[],
    private readonly signal: AbortSignal,
  ) {}

  async rulesFor({ conversation }: TurnOf, { from, to }: Span): Promise<Rules> {
    const { workspace } = this;
    const trusted = { from: await withoutFilesOf(workspace, from, this.open), to };
    const subject = await subjectBetween(workspace, trusted, { prefix: conversation.prefix });
    return rulesBefore(rootOf(workspace.root, conversation), subject, await changeOf(subject.source));
  }

  async gate(
    turnOf: TurnOf,
    given: Span,
    { run, again }: { run?: string; again?: boolean },
  ): Promise<Gated & { span: Span }> {
    const { workspace } = this;
    const { conversation, turn } = turnOf;
    const { agent, prefix } = conversation;
    const span = await asJudged(workspace, turn, given);
    const title = `${agent}'s turn ${turn.number}${again ? ', checked again' : ''}: ${turn.title}`;
    const subject = await subjectBetween(workspace, span, { title, prefix });
    subject.source.superseded = await supersededAt(workspace, span.to, turn);
    const rules = await this.rulesFor(turnOf, span);
    const results = new TestResults(workspace, prefix, rules);
    const tested = await results.known(span);
    const request = {
      ...this.requestFor(turnOf),
      subject,
      rules,
      tested,
      run,
      goal: turn.title,
      tests: true,
    };
    const gated = await gateChange(request, { origin: 'cli', signal: this.signal });
    const redactor = createRedactor({ root: request.root, run: gated.run, settings: rules.settings });
    results.keep(span, await storable(gated.tested, redactor), tested);
    return { ...gated, span };
  }

  /** The verdict on what may be the person's work, by the built-in Guards alone. Nothing is recorded. */
  async tryOut(turnOf: TurnOf, span: Span, { tests: wantsTests }: { tests: boolean }) {
    const { workspace, signal } = this;
    const { prefix } = turnOf.conversation;
    const subject = await subjectBetween(workspace, span, { prefix });
    // Code often reads a plain text file, as data or as a template.
    const isForPeople = (path: string) => isProse({ path, role: roleOf(path) }) && !path.endsWith('.txt');
    const tests = wantsTests && !subject.source.files.every(({ path }) => isForPeople(path));
    const rules = builtInPartOf(await this.rulesFor(turnOf, span));
    const results = new TestResults(workspace, prefix, rules);
    const known = tests ? await results.known(span) : {};
    const request = { ...this.requestFor(turnOf), subject, rules, tests, tested: known };
    const { verdict, tested, record } = await judgeUnrecorded(request, { origin: 'cli', signal });
    results.keep(span, await storable(tested, record.redactor), known);
    return verdict;
  }

  private requestFor({ conversation }: TurnOf) {
    const root = rootOf(this.workspace.root, conversation);
    return { root, env: envForTests(root), allowNewFailures: true, excusesOldGuards: true };
  }
}
