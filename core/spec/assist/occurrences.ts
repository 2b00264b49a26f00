import { contentSpan, rewrite, scalarOf } from '../edits';
import type { Edit, Reference, SpecFile } from '../file';
import { conditionOf, signalsFor } from '../gate-reading';
import type { Lookup } from '../rule';
import type { Span } from '../yaml/tree';
import type { Subject } from './subject';

export interface Occurrence {
  file: SpecFile;
  span: Span;
  /** The edit that puts another name here. */
  renamed(name: string): Edit;
}

/** The name at the start of a scalar, if the scalar is there. */
function inScalar(file: SpecFile, where: Pick<Reference, 'path' | 'isKey'>, length?: number): Occurrence[] {
  const scalar = scalarOf(file, where);
  if (!scalar) return [];
  const size = length ?? scalar.text.length;
  return [
    { file, span: contentSpan(file, scalar, 0, size), renamed: (name) => rewrite(file, scalar, size, name) },
  ];
}

export function definitionsOf(subject: Subject, lookup: Lookup): Occurrence[] {
  switch (subject.type) {
    case 'spec': {
      const file = lookup.find(subject.kind, subject.id);
      return file ? inScalar(file, { path: ['id'] }) : [];
    }
    case 'signal':
      return subject.guards.flatMap((guard) =>
        (guard.signals ?? []).flatMap(({ name }, index) =>
          name === subject.name ? inScalar(guard, { path: ['signals', index, 'name'] }) : [],
        ),
      );
    case 'settings-cog': {
      const index = subject.settings.fields.cogs?.findIndex(({ id }) => id === subject.id) ?? -1;
      return inScalar(subject.settings, { path: ['cogs', index, 'id'] });
    }
  }
}

export function usesOf(subject: Subject, files: SpecFile[]): Occurrence[] {
  if (subject.type === 'signal')
    return readersOf(subject, files).flatMap((gate) => inCondition(gate, subject.name));
  const kind = subject.type === 'spec' ? subject.kind : 'settings-cog';
  return (subject.type === 'spec' ? files : [subject.settings]).flatMap((file) =>
    file.references
      .filter((reference) => reference.kind === kind && reference.id === subject.id)
      .flatMap((reference) => inScalar(file, reference, subject.id.length)),
  );
}

type SignalSubject = Extract<Subject, { type: 'signal' }>;

/** The Gates that list one of a signal's Guards. */
export function listersOf({ guards }: SignalSubject, files: SpecFile[]): SpecFile<'gate'>[] {
  const ids = new Set(guards.map(({ id }) => id));
  return files
    .filter((file) => file.kind === 'gate')
    .filter((gate) => gate.references.some(({ id }) => ids.has(id)));
}

function readersOf(subject: SignalSubject, files: SpecFile[]): SpecFile<'gate'>[] {
  const reads = (gate: SpecFile<'gate'>) =>
    conditionOf(gate)?.clauses.some(({ signal }) => signal.text === subject.name);
  return listersOf(subject, files).filter(reads);
}

function inCondition(gate: SpecFile<'gate'>, name: string): Occurrence[] {
  const condition = conditionOf(gate);
  if (!condition) return [];
  return condition.clauses
    .filter(({ signal }) => signal.text === name)
    .map(({ signal }) => {
      const span = condition.locate(signal);
      // A condition of one word, such as `no`, may need quotes.
      const [whole] = condition.tokens.length === 1 ? inScalar(gate, { path: ['when'] }, signal.end) : [];
      return { file: gate, span, renamed: (text) => whole?.renamed(text) ?? { ...span, text } };
    });
}

/** If a Gate reads one name from two Guards, both declare the same signal. Adds all Guards that are linked so. */
export function withJoinedGuards(subject: Subject, files: SpecFile[], lookup: Lookup): Subject {
  if (subject.type !== 'signal') return subject;
  const guards = new Set(subject.guards);
  for (const gate of readersOf(subject, files)) {
    for (const { guard } of signalsFor(gate, lookup).byName.get(subject.name) ?? []) guards.add(guard);
  }
  return guards.size === subject.guards.length
    ? subject
    : withJoinedGuards({ ...subject, guards: [...guards] }, files, lookup);
}
