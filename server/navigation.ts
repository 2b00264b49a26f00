import type { Location, ServerCapabilities, TextDocumentPositionParams } from 'vscode-languageserver';
import { definitionsOf, usesOf, withJoinedGuards } from '../core/spec/assist/occurrences';
import { subjectAt } from '../core/spec/assist/subject';
import type { SpecFile } from '../core/spec/file';
import type { Span } from '../core/spec/yaml/tree';
import { builtInUri } from './built-ins';
import { type Session, opened, rangeIn, uriOf } from './session';

export function subjectOf(session: Session, { textDocument, position }: TextDocumentPositionParams) {
  const open = opened(session, textDocument.uri);
  const found = open && subjectAt(open.file, open.document.offsetAt(position), open.folder);
  return found && { ...open, ...found };
}

function locationsOf(session: Session, places: { file: SpecFile; span: Span }[]): Promise<Location[]> {
  return Promise.all(
    places.map(async ({ file, span }) => ({
      uri: file.builtIn ? await builtInUri(session, file) : uriOf(session, file.path),
      range: rangeIn(file, span),
    })),
  );
}

export function serveNavigation(session: Session): ServerCapabilities {
  session.connection.onDefinition((request) => {
    const found = subjectOf(session, request);
    if (!found) return null;
    const { subject, folder } = found;
    const definitions = definitionsOf(subject, folder);
    // A file whose `id` cannot be read is still the place to go.
    const file = subject.type === 'spec' && definitions.length === 0 && folder.find(subject.kind, subject.id);
    return locationsOf(session, file ? [{ file, span: { start: 0, end: 0 } }] : definitions);
  });

  session.connection.onReferences((request) => {
    const found = subjectOf(session, request);
    if (!found) return null;
    const files = found.neighbours();
    const subject = withJoinedGuards(found.subject, files, found.folder);
    const definitions = request.context.includeDeclaration ? definitionsOf(subject, found.folder) : [];
    return locationsOf(session, [...definitions, ...usesOf(subject, files)]);
  });
  return { definitionProvider: true, referencesProvider: true };
}
