import { fieldAt } from '../field';
import { type SpecFile, spanOfNode, treeOf } from '../file';
import type { Lookup } from '../rule';
import { shapeOf } from '../schemas';
import { type Span, spotsAt } from '../yaml/tree';
import { explainField, explainSignal, explainSpec, readOut } from './explain';
import { name, paragraphs } from './markdown';
import { type Subject, subjectAt } from './subject';

export function hoverAt(
  file: SpecFile,
  offset: number,
  lookup: Lookup,
): { markdown: string; span: Span } | undefined {
  const named = subjectAt(file, offset, lookup);
  const explained = named && explainSubject(named.subject, lookup);
  if (explained) return { markdown: explained, span: named.span };

  for (const { path, scalar, isKey } of spotsAt(treeOf(file), offset)) {
    const field = fieldAt(shapeOf(file.kind), path);
    if (!field) continue;
    const sentence = file.kind === 'gate' && path[0] === 'when' ? readOut(file) : undefined;
    const meaning = field.values?.includes(scalar.text) && field.meanings?.[scalar.text];
    const markdown = isKey
      ? paragraphs(sentence, explainField(scalar.text, field))
      : (sentence ?? (meaning && `${name(scalar.text)}: ${meaning}`));
    if (markdown) return { markdown, span: sentence ? scalar : spanOfNode(file.text, scalar) };
  }
  return undefined;
}

function explainSubject(subject: Subject, lookup: Lookup): string | undefined {
  if (subject.type === 'spec') {
    const file = lookup.find(subject.kind, subject.id);
    return file && explainSpec(file);
  }
  if (subject.type === 'settings-cog') {
    const cog = subject.settings.fields.cogs?.find(({ id }) => id === subject.id);
    return cog && `Cog ${name(cog.id)}: ${cog.api ? `a model, called through ${name(cog.api)}` : 'an agent'}`;
  }
  const declarations = subject.guards.flatMap((guard) =>
    (guard.signals ?? []).filter(({ name }) => name === subject.name).map((signal) => ({ ...signal, guard })),
  );
  return paragraphs(...declarations.map(explainSignal));
}
