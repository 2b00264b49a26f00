import type { Purpose, Usage, Verdict } from '../cogs/types';
import type { ChangedFile } from '../workspace/types';
import type { GateVerdict } from './judged';
import type { GuardFinding, GuardResult } from '../guards/result';
import type { Judgement, Observation } from './loop-states';
import type { Settings } from '../spec/settings';
import type { Action, Signals, Stage, Truth, LoopState } from '../spec/words';
import type { Failure, TestRun } from '../testing/types';

export const RECORD_FORMAT = 2;

/** Stands for the Cog in an attempt that is a reviewer's own edit. */
export const PERSON = 'person';

export type Outcome = 'resolved' | 'unresolved' | 'stopped' | 'waiting' | 'cancelled';
export type Decision = 'approve' | 'decline' | 'revise' | 'edit' | 'stop';
/** A change that no run made: the uncommitted work, the index, a branch, or a turn of the user's own agent. */
export type SubjectKind = 'tree' | 'index' | 'branch' | 'turn';
export type TaskState = 'running' | 'done' | 'failed' | 'blocked';

/** The name of a long, redacted text stored beside the log. Absent where the Track leaves that text out. */
export type Attachment = string;

export interface PlannedTask {
  id: string;
  description: string;
  depends_on: string[];
}

/** What a person is being asked. */
export interface Request {
  /** `plan`: the plan waits to be read. `unverified`: the pass proves too little. `hand_over`: newer work is in the way. */
  stage: Stage | 'plan' | 'unverified' | 'hand_over';
  action: Action;
  /** Each a sentence. */
  reasons: string[];
  /** Why the pass proves too little, each a sentence. */
  unverified?: string[];
  /** The Gates that the answer settles, and the `human` Guards that it answers. */
  gates: string[];
  guards: string[];
  reviewers: string[];
  signals: Signals;
  findings: string;
  located?: (GuardFinding & { guard: string })[];
  /** The held change, as two checkpoints. */
  held?: { from: string; to: string; files: ChangedFile[]; diff?: Attachment };
  /** The held change is in the project, for a person to edit. */
  editing?: boolean;
  /** Only for a change that no run made: who holds it, each as `gate ID`, `guard ID` or `tests tests`. */
  holds?: string[];
}

/** A run's checkpoints. They hold only what the user and its patches did, never what the tests wrote. */
export interface Marks {
  /** The project as the run found it. */
  start: string;
  /** `start` with the attempts kept so far. */
  step: string;
  /** `step` with the attempt being judged. */
  candidate?: string;
  /** `start` with what was put in the project for a person to edit, and the undo point of that. */
  placed?: string;
  undo?: string;
  /** The files of `placed` that only the person touched, from the top. */
  theirs?: string[];
}

/** Where a change was handed over to. */
export interface Delivery {
  /** The undo point of a change that is in the project. */
  undo?: string;
  /** Files that the user changed meanwhile, and that the tests did not see. */
  untested?: string[];
  branch?: { name: string; commit: string };
}

export type EventBody =
  | {
      type: 'start';
      format: number;
      run: string;
      root: string;
      /** From the repository's top, whose store has the run's checkpoints, to the root. Absent: the root's store has them. */
      prefix?: string;
      /** The runs of the race that this one is part of. */
      race?: string[];
      /** Set when it only judges a change, with that change's fingerprint. `goal` is then the change's title. */
      subject?: { kind: SubjectKind; change: string };
      goal?: string;
      origin: 'cli' | 'editor';
      test: string;
      /** Neither the settings nor the person named a run's `test`. */
      test_detected?: boolean;
      cogs: { id: string; kind: string; model?: string }[];
      gates: { id: string; stage: Stage }[];
      op?: string;
      track?: string;
      frames: string[];
      limits?: Settings['limits'];
      user?: string;
      /** The recorder fills these in from the Track: how long the record is kept, and what it leaves out. */
      retain_days?: number;
      left_out?: string[];
    }
  /** `format` is that of the events that follow. Format 1 does not give it. */
  | { type: 'resume'; format?: number }
  /** What the run is busy with, until its next event. */
  | { type: 'activity'; doing: 'copy' | 'setup' | 'tests' | 'plan' | 'cog' | 'guards'; attempt?: number }
  | ({ type: 'tree' } & Marks)
  | {
      type: 'tests';
      /** `repeat`: failures, run again to see that they are real. `plain`: the baseline without `CI`. `further`: of other packages and languages. `guards`: for the reports that bound Guards read. */
      purpose:
        | 'baseline'
        | 'repeat'
        | 'plain'
        | 'attempt'
        | 'confirm'
        | 'rerun'
        | 'verify'
        | 'reach'
        | 'experiment'
        | 'further'
        | 'guards';
      attempt?: number;
      status: TestRun['status'];
      runner: string;
      fingerprint: string;
      /** How many failed; `failures` holds the first of them. */
      failing: number;
      failures: Failure[];
      counts: TestRun['counts'];
      /** Only some of the tests were run. */
      selected?: boolean;
      ms: number;
      output?: Attachment;
    }
  | {
      type: 'plan';
      outcome: 'ok' | 'schema' | 'cycle' | 'unresolved';
      problems: string[];
      warnings: string[];
      /** In the order they will run; empty for a refused plan. */
      tasks: PlannedTask[];
    }
  | { type: 'task'; task: string; state: TaskState; reason?: string }
  /** `cog` is `person` for a reviewer's own edit. `before` is a checkpoint. */
  | { type: 'attempt'; attempt: number; cog: string; task?: string; before: string }
  | {
      type: 'reply';
      verdict: Verdict;
      cog: string;
      purpose: Purpose;
      attempt?: number;
      reason?: string;
      truncation_checked: boolean;
      fault?: string;
      usage: Usage | null;
      cost_usd: number | null;
      ms: number;
      prompt?: Attachment;
      text?: Attachment;
      /** The Cog's own words, shortened, without its patch or plan. With `blocked`, they say why it gave up. */
      said?: string;
      blocked?: true;
    }
  | { type: 'backoff'; cog: string; attempt?: number; until: string; reason: string }
  | { type: 'patch'; attempt: number; outcome: 'refused' | 'empty'; reason: string }
  | {
      type: 'patch';
      attempt: number;
      outcome: 'applied';
      /** Checkpoints that differ by exactly this patch. */
      before: string;
      after: string;
      fingerprint: string;
      files: ChangedFile[];
      diff?: Attachment;
      /** What the Cog said of its change, and how sure it was. */
      summary: string;
      confidence?: number;
    }
  | ({
      type: 'guard';
      stage: Stage;
      guard: string;
      attempt?: number;
      required: boolean;
      ms: number;
    } & GuardResult)
  | {
      type: 'gate';
      stage: Stage;
      gate: string;
      attempt?: number;
      when: string;
      holds: Truth;
      action: Action;
      /** Everything that the Gate's Guards reported, and the Guards that were skipped. */
      signals: Signals;
      skipped: string[];
    }
  /** The loop controller's judgement of an attempt. A rerun of flaky tests gives the same attempt another. */
  | {
      type: 'iteration';
      attempt: number;
      cog: string;
      state: LoopState;
      next: Judgement['next'];
      reason: string;
      repeats: number;
      observed: Observation;
      kept: boolean;
      /** What the next Cog is told went wrong. A finished record does not keep it. */
      detail?: string;
    }
  /** A Gate, a required Guard or a person sent the attempt back. */
  | { type: 'rejected'; attempt: number; by: string[]; reason: string; feedback: string }
  | { type: 'escalation'; from: string; to: string; attempt: number; reason: string }
  /** The Cog is set up wrongly, so the run asks it no more. This is no escalation. */
  | { type: 'pass_over'; cog: string; attempt?: number; reason: string }
  /** An attempt was taken back. Only format 1 has `displaced`: files that may have been a person's. */
  | {
      type: 'restore';
      to: string;
      undo: string;
      attempt?: number;
      displaced?: { checkpoint: string; paths: string[] };
    }
  | ({ type: 'wait'; attempt?: number } & Request)
  | { type: 'review'; decision: Decision; by: string; role?: string; note?: string; signals?: Signals }
  /** The reviewers of a `stop_and_escalate` are to be told. */
  | { type: 'alert'; gates: string[]; reviewers: string[]; reason: string }
  | { type: 'notice'; level: 'info' | 'warning'; message: string }
  | ({
      type: 'end';
      run: string;
      outcome: Outcome;
      reason: string;
      /** Set when the run ended on a broken environment, an outage or a limit. */
      cause?: 'environment' | 'outage' | 'attempts' | 'minutes' | 'cost_usd';
      resumable: boolean;
      /** The verdict on a `subject`. */
      judged?: GateVerdict;
      /** The change that was handed over. */
      files: ChangedFile[];
      diff?: Attachment;
    } & Delivery);

/** A line of a run's log. `at` is an ISO time. A run that is resumed goes on after its `end`. */
export type RunEvent = EventBody & { at: string };
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

export type End = EventOf<'end'>;
export type Wait = EventOf<'wait'>;
export type Check = EventOf<'guard' | 'gate'>;

export function isCheck(event: { type: string } | undefined): event is Check {
  return event?.type === 'guard' || event?.type === 'gate';
}

/** The answers that a request can take. */
export function decisionsFor({ action, held, editing, holds }: Request): Decision[] {
  if (holds) return ['approve', 'decline'];
  const approve = action === 'pause' ? [] : (['approve'] as const);
  const edit = held && !editing ? (['edit'] as const) : [];
  return [...approve, 'revise', ...edit, 'decline', 'stop'];
}
