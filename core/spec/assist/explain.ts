import type { Clause } from '../condition/parse';
import { expectation } from '../expectation';
import type { Field } from '../field';
import type { SpecFile } from '../file';
import { type Declaration, conditionOf } from '../gate-reading';
import { KINDS, type Kind } from '../layout';
import type { Action, Stage } from '../words';
import { series } from '../wording';
import { literal, name, paragraphs } from './markdown';

// Everything here gives Markdown, for hover and for the documentation of completions.

export function defaultOf({ fallback }: Field): string | undefined {
  const isEmpty = fallback === undefined || fallback === '' || Object.keys(fallback ?? {}).length === 0;
  if (typeof fallback === 'boolean' || typeof fallback === 'number') return `\`${fallback}\``;
  return isEmpty ? undefined : `\`${typeof fallback === 'string' ? fallback : JSON.stringify(fallback)}\``;
}

function takes(field: Field): string {
  return field.type === 'list' && field.item
    ? `a list; each item is ${expectation(field.item)}`
    : expectation(field);
}

export function explainField(key: string, field: Field): string {
  const fallback = defaultOf(field);
  const need = field.required ? ' Required.' : fallback ? ` Default: ${fallback}.` : '';
  return paragraphs(`**${literal(key)}**`, field.description, `Takes ${takes(field)}.${need}`);
}

export function explainSignal({ name: signal, type, description, guard }: Declaration): string {
  return paragraphs(
    `${name(signal)}${type ? `: ${type}` : ''}, reported by ${name(guard.id)}`,
    literal(description),
  );
}

export function explainSpec(file: SpecFile<Kind>): string {
  const { fields } = file;
  const title = `**${literal(('name' in fields && fields.name) || file.id)}**`;
  const heading = `${title}: ${file.builtIn ? 'built-in ' : ''}${KINDS[file.kind].title} ${name(file.id)}`;
  const description = 'description' in fields && literal(fields.description ?? '');
  if (file.kind !== 'guard') return paragraphs(heading, description, file.kind === 'gate' && readOut(file));
  const { check, stages } = file.fields;
  const signals = file.signals?.map(({ name: signal, type }) => `${name(signal)}${type ? ` (${type})` : ''}`);
  return paragraphs(
    heading,
    description,
    check && `Checks: ${literal(check)}`,
    stages && `Runs at ${series(stages.map(name), 'and')}.`,
    signals && `Reports ${series(signals.slice(0, 30), 'and') || 'no signals'}.`,
  );
}

const OPENINGS: Record<Stage, string> = {
  preflight: 'Before the run starts',
  in_flight: "On each attempt's change",
  post_run: 'Once the tests pass',
  continuous: 'After the run',
};

const RELATIONS = {
  '==': 'is',
  '!=': 'is not',
  '<': 'is below',
  '<=': 'is at most',
  '>': 'is above',
  '>=': 'is at least',
};

function clauseInWords({ signal, comparison }: Clause): string {
  const relation = comparison
    ? `${RELATIONS[comparison.operator]} ${literal(comparison.written.text)}`
    : 'holds';
  return `${name(signal.text)} ${relation}`;
}

function actionInWords(
  action: Action,
  { reviewers = [], max_retries: retries = 0 }: SpecFile<'gate'>['fields'],
): string {
  const who = reviewers.length > 0 ? ` (${series(reviewers.map(literal), 'or')})` : '';
  const words: Record<Action, string> = {
    proceed: 'the work goes on',
    additional_validation: 'further Guards are run',
    pause: 'the run waits for a revision',
    human_review_required: `a person${who} reviews the change`,
    expert_review_required: `an expert${who} reviews the change`,
    human_approval_required: `a person${who} must approve`,
    retry: `the step is run again, at most ${retries === 1 ? 'once' : `${retries} times`}`,
    stop: 'the run stops',
    stop_and_escalate: `the run stops and its reviewers${who} are told`,
  };
  return words[action];
}

/** A Gate as a sentence. Undefined while a field that it needs is in error. */
export function readOut(gate: SpecFile<'gate'>): string | undefined {
  const { stage, then: action, otherwise } = gate.fields;
  const condition = conditionOf(gate);
  if (!stage || !action || !otherwise || !condition || condition.mistakes.length > 0) return undefined;
  const does = (chosen: Action) => actionInWords(chosen, gate.fields);
  if (condition.always) return `${OPENINGS[stage]}, whatever the Guards found, ${does(action)}.`;
  const alternatives = condition.alternatives.map((clauses) => clauses.map(clauseInWords).join(' and '));
  return (
    `${OPENINGS[stage]}, if ${alternatives.join(', or if ')}, ${does(action)}; otherwise ${does(otherwise)}. ` +
    'If a missing signal leaves that undecided, a person decides.'
  );
}
