// Each entry of a run as a line, and what a run is doing now. The texts are raw: whoever shows them escapes them.
import { gistOf } from '../testing/gist';
import { countText, flatten, joined, listText, numberText, oneLine } from '../text';
import type { Decision, EventOf } from '../track/events';
import { isOfTheWork } from '../track/attempt-view';
import { spendOf } from '../track/spend';
import type { AttemptView, RunView, Entry } from '../track/view';
import {
  ACTION_WORDS,
  ACTIVITY_WORDS,
  STATE_WORDS,
  TASK_WORDS,
  VERDICT_WORDS,
  clockText,
  costText,
  durationText,
  filesText,
  moreText,
  reasonsOf,
  signalsText,
  tokenText,
  type Label,
  type Mark,
} from './words';

export interface Line {
  mark: Mark;
  title: string;
  /** Goes on the same line. May be empty. */
  detail: string;
  /** Lines that belong under it. */
  notes: Note[];
}

export interface Note {
  mark?: Mark;
  text: string;
}

const NOTED_FAILURES = 5;
const NOTED_FINDINGS = 8;

const TEST_TITLES: Record<EventOf<'tests'>['purpose'], string> = {
  baseline: 'Baseline tests',
  repeat: 'The failures, again',
  plain: 'Baseline tests, without CI=true',
  attempt: 'Tests',
  confirm: 'Tests, again',
  rerun: 'Tests, rerun',
  further: 'Tests of other code that the change reaches',
  verify: 'Tests on the starting code',
  reach: 'Tests on spoiled source, to see that they read the copy',
  guards: 'Tests, for Guards',
  experiment: 'Tests without a doubtful part or an old build',
};

const DECISIONS: Record<Decision, [Mark, string]> = {
  approve: ['passed', 'Approved'],
  decline: ['failed', 'Declined'],
  revise: ['warning', 'Revision asked for'],
  edit: ['info', 'Taken over to edit'],
  stop: ['failed', 'Stopped'],
};

function line(mark: Mark, title: string, detail = '', notes: Note[] = []): Line {
  return { mark, title, detail: oneLine(detail, 1000), notes };
}

function notesOf(texts: string[], mark?: Mark): Note[] {
  return texts.map((text) => ({ mark, text: oneLine(text, 400) }));
}

function firstNotes(texts: string[], most: number, total = texts.length): Note[] {
  const shown = texts.slice(0, most);
  return notesOf(flatten([shown, shown.length > 0 && moreText(total, shown.length)]));
}

export function testsText({ status, failing, counts }: EventOf<'tests'>): string {
  if (status === 'broken') return 'could not start';
  if (status === 'empty') return 'no test ran';
  const counted = (count: number | undefined, word: string) =>
    count ? `${numberText(count)} ${word}` : undefined;
  const passed = counted(counts?.passed, 'passing');
  const outcome =
    status === 'passed' ? (passed ?? 'passed') : [counted(failing, 'failing') ?? 'failed', passed];
  return flatten([outcome, counted(counts?.skipped, 'skipped')]).join(', ');
}

function describeTests(tests: EventOf<'tests'>): Line {
  const ran = { passed: 'passed', failed: 'failed', empty: 'skipped', broken: 'warning' } as const;
  // In an experiment a failure is the good news, so neither result gets a tick or a cross.
  const mark = isOfTheWork(tests) ? ran[tests.status] : 'info';
  const failures = tests.failures.map(({ test, assertion, exception }) =>
    oneLine([test, gistOf(assertion) || exception].filter(Boolean).join(': '), 160),
  );
  const detail = joined(testsText(tests), tests.selected && 'selected tests only', durationText(tests.ms));
  const isAside = ['reach', 'experiment', 'repeat', 'plain', 'guards'].includes(tests.purpose);
  const notes = isAside ? [] : firstNotes(failures, NOTED_FAILURES, tests.failing);
  return line(mark, TEST_TITLES[tests.purpose], detail, notes);
}

function describeReply(reply: EventOf<'reply'>): Line {
  const spend = spendOf(reply);
  const ok = reply.verdict === 'ok';
  const noAnswer = reply.verdict === 'transport' || reply.verdict === 'request_error';
  const detail = joined(
    reply.purpose !== 'repair' && `${reply.cog} as ${reply.purpose === 'plan' ? 'planner' : 'judge'}`,
    reply.reason,
    reply.fault && `fault: ${reply.fault}`,
    spend.tokens > 0 && tokenText(spend.tokens),
    (!noAnswer || spend.usd > 0) && costText(spend),
    durationText(reply.ms),
  );
  if (ok && !reply.truncation_checked)
    return line('skipped', 'Reply', joined('not checked for truncation', detail));
  // A transport fault is no failure of the model, so it gets no cross.
  const mark = ok ? 'passed' : reply.verdict === 'transport' ? 'warning' : 'failed';
  return line(mark, VERDICT_WORDS[reply.verdict], detail);
}

function describePlan({ outcome, tasks, problems, warnings }: EventOf<'plan'>): Line {
  const notes = [...notesOf(problems, 'failed'), ...notesOf(warnings, 'warning')];
  if (outcome !== 'ok') return line('failed', 'Plan refused', outcome, notes);
  const detail = joined(
    countText(tasks.length, 'task'),
    warnings.length > 0 && countText(warnings.length, 'warning'),
  );
  const listed = notesOf(tasks.map(({ id, description }) => `${id}: ${description}`));
  return line(warnings.length > 0 ? 'warning' : 'passed', 'Plan', detail, [...listed, ...notes]);
}

function describeGuard(guard: EventOf<'guard'>): Line {
  const title = `Guard ${guard.guard}`;
  if (guard.status === 'skipped') return line('skipped', title, `skipped: ${guard.reason}`);
  const findings = guard.status === 'failed' ? guard.findings.split('\n').filter((text) => text.trim()) : [];
  const detail = joined(guard.status, signalsText(guard.signals));
  return line(guard.status, title, detail, firstNotes(findings, NOTED_FINDINGS));
}

/** A Gate gets no tick if one of its Guards was skipped. */
export function decisionLabel({ holds, action, skipped }: EventOf<'gate'>): Label {
  const { word, mark } = ACTION_WORDS[action];
  return { mark: holds === null || (skipped.length > 0 && mark === 'passed') ? 'skipped' : mark, word };
}

/** The signals that a Gate read, and the Guards that were skipped. */
export function reportedText({ signals, skipped }: EventOf<'gate'>, separator = ', '): string {
  return [signalsText(signals, separator), ...skipped.map((guard) => `${guard} skipped`)]
    .filter(Boolean)
    .join(separator);
}

function describeGate(gate: EventOf<'gate'>): Line {
  const { word, mark } = decisionLabel(gate);
  const detail = joined(gate.holds === null ? `undecided, so ${word}` : word, reportedText(gate));
  return line(mark, `Gate ${gate.gate}`, detail);
}

function describePatch(patch: EventOf<'patch'>): Line {
  if (patch.outcome === 'applied')
    return patch.files.length > 0
      ? line('passed', 'Patch applied', filesText(patch.files))
      : line('info', 'No change needed');
  const reason = patch.reason?.replace(/ The closest text starts[^]*/, '');
  return line('failed', patch.outcome === 'refused' ? 'Patch refused' : 'No change', reason);
}

export function describeEntry(entry: Entry): Line {
  switch (entry.type) {
    case 'tests':
      return describeTests(entry);
    case 'reply':
      return describeReply(entry);
    case 'plan':
      return describePlan(entry);
    case 'guard':
      return describeGuard(entry);
    case 'gate':
      return describeGate(entry);
    case 'resume':
      return line('info', 'Resumed');
    case 'task': {
      const { mark, word } = TASK_WORDS[entry.state];
      const title = `Task ${entry.task}`;
      if (entry.state === 'running') return line('info', title, joined('started', entry.reason));
      return line(mark, title, joined(word.toLowerCase(), entry.reason));
    }
    case 'backoff': {
      const pause = clockText(Date.parse(entry.until) - Date.parse(entry.at));
      return line('waiting', `Waiting ${pause} for ${entry.cog}`, entry.reason);
    }
    case 'patch':
      return describePatch(entry);
    case 'iteration': {
      const { mark, word } = STATE_WORDS[entry.state];
      return line(mark, word, joined(entry.reason, entry.kept && 'kept'));
    }
    case 'rejected':
      return line('failed', `Rejected by ${listText(entry.by)}`, entry.reason);
    case 'escalation':
      return line('progress', `Escalated from ${entry.from} to ${entry.to}`, entry.reason);
    case 'pass_over':
      return line('warning', `Passed over ${entry.cog}`, entry.reason);
    case 'restore': {
      const { checkpoint, paths } = entry.displaced ?? {};
      return line(
        'info',
        'Taken back',
        paths && `checkpoint ${checkpoint} has ${paths.join(', ')} as they were`,
      );
    }
    case 'wait':
      if (entry.unverified) return line('warning', 'Unverified pass', reasonsOf(entry).join(' '));
      return line('waiting', 'Sent to a person', entry.reasons.join(' '));
    case 'review': {
      const by = `by ${entry.by}${entry.role ? ` as ${entry.role}` : ''}`;
      return line(...DECISIONS[entry.decision], joined(by, entry.note));
    }
    case 'alert':
      return line('warning', `Escalated to ${listText(entry.reviewers) || 'the reviewers'}`, entry.reason);
    case 'notice':
      return line(entry.level, entry.level === 'info' ? 'Note' : 'Warning', entry.message);
  }
}

/** An attempt at a glance: its state, Cog, failing tests, cost and time. */
export function describeAttempt(attempt: AttemptView): Line {
  const { word, mark } = STATE_WORDS[attempt.state];
  const { tests, cost, state } = attempt;
  const detail = joined(
    word,
    attempt.cog,
    tests && testsText(tests),
    cost.calls > 0 && costText(cost),
    state !== 'running' && durationText(attempt.ms),
  );
  return line(mark, `Attempt ${attempt.attempt}`, detail, notesOf(attempt.reason ? [attempt.reason] : []));
}

/** What a running run is busy with, or how long a rate limit still holds it. */
export function doingText({ backoff, activity, attempts }: RunView, now = Date.now()): string {
  const left = backoff ? Date.parse(backoff.until) - now : 0;
  if (backoff && left > 0)
    return `Trying ${backoff.cog} again in ${clockText(Math.ceil(left / 1000) * 1000)}`;
  const cog = backoff?.cog ?? (activity?.doing === 'cog' ? attempts.at(-1)?.cog : undefined);
  if (cog) return `Asking ${cog}`;
  return activity ? ACTIVITY_WORDS[activity.doing] : 'Working';
}

/** A running run at a glance. Each face shows the parts that it has room for. */
export function progressOf(view: RunView, now = Date.now()) {
  const { attempts, backoff, tests, cost, ms, updated = '' } = view;
  const attempt = attempts.at(-1);
  return {
    attempt: attempt && `Attempt ${attempt.attempt}`,
    doing: doingText(view, now),
    /** It waits out a rate limit or an outage. */
    isHeldBack: backoff !== undefined && Date.parse(backoff.until) > now,
    tests: tests && testsText(tests),
    cost: cost.calls > 0 && costText(cost),
    clock: clockText(ms + now - Date.parse(updated)),
  };
}
