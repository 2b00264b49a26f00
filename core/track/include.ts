// What each optional item of a Track's `include` stands for in a coding run. The five core items are always kept.
import type { Track } from '../spec/kinds';
import { escaped } from '../testing/names';
import { PERSON, type RunEvent, type EventOf } from './events';

export const NOT_RECORDED = '(not recorded)';

type Item = Track['include'][number];

/** Changes the events in place. */
type Omission = (events: RunEvent[], start: Start) => void;
type Start = Partial<EventOf<'start'>>;

/** A name also turns up in sentences, such as the reason that a run ended. */
function renameInProse(events: RunEvent[], name: string | undefined, stand: string): void {
  if (!name) return;
  const pattern = new RegExp(`(?<!\\w)${escaped(name)}(?!\\w)`, 'g');
  const rename = (text: string) => text.replace(pattern, stand);
  for (const event of events) {
    if ('reason' in event && event.reason) event.reason = rename(event.reason);
    if ('findings' in event) event.findings = rename(event.findings);
    if (event.type === 'notice') event.message = rename(event.message);
    if (event.type === 'wait') event.reasons = event.reasons.map(rename);
    if (event.type === 'rejected') {
      event.by = event.by.map(rename);
      event.feedback = rename(event.feedback);
    }
  }
}

/** Cogs are numbered instead, so that an escalation still reads as one. */
function omitCogs(events: RunEvent[], { cogs = [] }: Start): void {
  const numbers = new Map(cogs.map(({ id }, index) => [id, `#${index + 1}`]));
  const numbered = (id: string) => numbers.get(id) ?? id;
  for (const [id, number] of numbers) renameInProse(events, id, number);
  for (const cog of cogs) Object.assign(cog, { id: numbered(cog.id), kind: NOT_RECORDED });
  for (const event of events) {
    if ('cog' in event) event.cog = numbered(event.cog);
    if (event.type === 'escalation')
      Object.assign(event, { from: numbered(event.from), to: numbered(event.to) });
  }
}

function omitModels(events: RunEvent[], { cogs = [] }: Start): void {
  for (const cog of cogs) {
    renameInProse(events, cog.model, NOT_RECORDED);
    delete cog.model;
  }
}

function omitConfiguration(events: RunEvent[], start: Start): void {
  renameInProse(events, `\`${start.test}\``, NOT_RECORDED);
  Object.assign(start, { test: NOT_RECORDED, limits: undefined });
}

function omitRoot(events: RunEvent[], start: Start): void {
  const { root } = start;
  if (!root) return;
  renameInProse(events, root, '.');
  for (const failure of events.flatMap((event) => (event.type === 'tests' ? event.failures : []))) {
    failure.test = failure.test.replaceAll(root, '.');
    failure.assertion = failure.assertion.replaceAll(root, '.');
  }
  start.root = '';
}

function omitIdentity(events: RunEvent[], start: Start): void {
  renameInProse(events, start.user, 'a person');
  delete start.user;
  omitReviewers(events);
}

function omitReviewers(events: RunEvent[]): void {
  for (const review of events.filter((event) => event.type === 'review')) {
    renameInProse(events, review.by, 'a person');
    review.by = 'a person';
  }
}

/** That a request was answered, and how, is part of the Gate's decision. Who answered, and why, is not. */
function omitApprovals(events: RunEvent[]): void {
  omitReviewers(events);
  for (const review of events.filter((event) => event.type === 'review')) {
    renameInProse(events, review.note, NOT_RECORDED);
    delete review.role;
    delete review.note;
  }
}

function omitChanges(events: RunEvent[], whose: 'person' | 'cogs'): void {
  const attempts = new Set<number | undefined>();
  for (const event of events) {
    if (event.type === 'attempt' && (event.cog === PERSON) === (whose === 'person'))
      attempts.add(event.attempt);
    if (event.type === 'patch' && event.outcome === 'applied' && attempts.has(event.attempt)) {
      event.summary = '';
      delete event.diff;
    }
    if (event.type === 'wait' && attempts.has(event.attempt)) delete event.held?.diff;
  }
}

function omitGoal(events: RunEvent[], start: Start): void {
  start.goal &&= NOT_RECORDED;
  for (const task of events.flatMap((event) => (event.type === 'plan' ? event.tasks : [])))
    task.description = NOT_RECORDED;
}

function omitWords(events: RunEvent[]): void {
  for (const event of events) {
    if (event.type !== 'reply') continue;
    if (event.blocked) renameInProse(events, event.said, NOT_RECORDED);
    delete event.said;
  }
}

// Prompts, replies and test output are not here: `isAttached` keeps them from being stored at all.
const OMISSIONS: Partial<Record<Item, Omission>> = {
  frames_used: (_, start) => (start.frames = []),
  input_data: omitGoal,
  configuration: omitConfiguration,
  environment: omitRoot,
  model_versions: omitModels,
  cogs_invoked: omitCogs,
  user_identity: omitIdentity,
  human_approvals: omitApprovals,
  human_edits: (events) => omitChanges(events, 'person'),
  actions_taken: (events) => {
    omitChanges(events, 'cogs');
    omitWords(events);
  },
};

export type AttachmentKind = 'prompt' | 'reply' | 'diff' | 'output';

/** What a Track must include for each kind of text. A diff is always stored at first, since a person may be asked to review it. */
const NEEDS: Record<AttachmentKind, Item[]> = {
  // A prompt quotes the code, the Frames, the test command and its output, earlier attempts and reviewers' notes.
  prompt: [
    'input_data',
    'source_documents',
    'frames_used',
    'configuration',
    'environment',
    'cogs_invoked',
    'actions_taken',
    'human_approvals',
    'human_edits',
  ],
  output: ['input_data', 'environment'],
  reply: ['actions_taken'],
  diff: [],
};

export function isAttached(kind: AttachmentKind, track: Track): boolean {
  return NEEDS[kind].every((item) => track.include.includes(item));
}

/** The items that mean something for a coding run, and that this Track does not include. */
export function leftOut(track: Track): Item[] {
  const items = new Set([...(Object.keys(OMISSIONS) as Item[]), ...Object.values(NEEDS).flat()]);
  return [...items].filter((item) => !track.include.includes(item));
}

/** The record of a finished run, as its Track allows it. */
export function trimmed(events: RunEvent[], track: Track): RunEvent[] {
  const copy = structuredClone(events);
  for (const event of copy) if (event.type === 'iteration') delete event.detail;
  // A damaged log may have lost its first event, and the rest must be trimmed all the same.
  const start = copy.find((event) => event.type === 'start') ?? {};
  for (const item of leftOut(track)) OMISSIONS[item]?.(copy, start);
  return copy;
}
