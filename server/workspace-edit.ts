import type { CreateFile, RenameFile, TextDocumentEdit, WorkspaceEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Edit } from '../core/spec/file';
import { type Session, rangeIn, uriOf } from './session';

export type DocumentEdit = TextDocumentEdit | CreateFile | RenameFile;

export function textEdit(
  session: Session,
  file: { path: string; text: string },
  edits: Edit[],
): TextDocumentEdit {
  const uri = uriOf(session, file.path);
  return {
    // With its version, an edit is turned down when the file has been typed in since.
    textDocument: { uri, version: session.documents.get(uri)?.version ?? null },
    edits: edits.map((edit) => ({ range: rangeIn(file, edit), newText: edit.text })),
  };
}

export function moveEdit(session: Session, from: string, to: string): RenameFile {
  return { kind: 'rename', oldUri: uriOf(session, from), newUri: URI.file(to).toString() };
}

/** The changes in a form that the editor takes; nothing when it cannot create or rename a file, and must. */
export function workspaceEdit({ client }: Session, changes: DocumentEdit[]): WorkspaceEdit | undefined {
  const { documentChanges, resourceOperations = [] } = client.workspace?.workspaceEdit ?? {};
  const onFiles = changes.filter((change) => 'kind' in change);
  if (onFiles.some(({ kind }) => !resourceOperations.includes(kind))) return undefined;
  if (documentChanges || onFiles.length > 0) return { documentChanges: changes };
  const inText = changes.filter((change) => 'textDocument' in change);
  return {
    changes: Object.fromEntries(
      inText.map(({ textDocument, edits }) => [textDocument.uri, edits.filter((edit) => 'newText' in edit)]),
    ),
  };
}
