import { contentSpan, scalarOf } from '../edits';
import { type SpecFile, treeOf } from '../file';
import { conditionOf, signalsFor } from '../gate-reading';
import type { Kind } from '../layout';
import type { Lookup } from '../rule';
import { type Span, spotsAt, touches } from '../yaml/tree';

/** Something that has a name, is defined in one place and is used in others. */
export type Subject =
  | { type: 'spec'; kind: Kind; id: string }
  /** `guards` declare it. Another Guard may use the same name for a different signal. */
  | { type: 'signal'; name: string; guards: SpecFile<'guard'>[] }
  /** A Cog of one `gatehouse.yaml`. */
  | { type: 'settings-cog'; id: string; settings: SpecFile<'settings'> };

export function nameOf(subject: Subject): string {
  return subject.type === 'signal' ? subject.name : subject.id;
}

export function subjectAt(
  file: SpecFile,
  offset: number,
  lookup: Lookup,
): { subject: Subject; span: Span } | undefined {
  for (const { path, scalar, isKey } of spotsAt(treeOf(file), offset)) {
    const { text } = scalar;
    const reference = file.references.find(
      (each) => each.path.join() === path.join() && scalarOf(file, each) === scalar,
    );
    const whole = (subject: Subject, length = text.length) => ({
      subject,
      span: contentSpan(file, scalar, 0, length),
    });
    const field = isKey ? '' : path.filter((step) => typeof step === 'string').join('.');
    if (file.kind === 'settings' && (reference?.kind === 'settings-cog' || field === 'cogs.id')) {
      return whole({ type: 'settings-cog', id: text, settings: file });
    }
    if (reference && reference.kind !== 'settings-cog') {
      return whole({ type: 'spec', kind: reference.kind, id: reference.id }, reference.id.length);
    }
    if (file.kind !== 'settings' && field === 'id')
      return whole({ type: 'spec', kind: file.kind, id: file.id });
    if (file.kind === 'guard' && field === 'signals.name')
      return whole({ type: 'signal', name: text, guards: [file] });
    if (file.kind === 'gate' && field === 'when') return signalAt(file, offset, lookup);
  }
  return undefined;
}

function signalAt(gate: SpecFile<'gate'>, offset: number, lookup: Lookup): ReturnType<typeof subjectAt> {
  const condition = conditionOf(gate);
  const signal = condition?.clauses.find((clause) =>
    touches(condition.locate(clause.signal), offset),
  )?.signal;
  if (!condition || !signal) return undefined;
  const guards = new Set(
    signalsFor(gate, lookup)
      .byName.get(signal.text)
      ?.map(({ guard }) => guard),
  );
  return {
    subject: { type: 'signal', name: signal.text, guards: [...guards] },
    span: condition.locate(signal),
  };
}
