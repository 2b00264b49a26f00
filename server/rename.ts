import type { ServerCapabilities } from 'vscode-languageserver';
import { Refusal } from '../core/faults';
import { planRename, refuseUnlessRenamable } from '../core/spec/assist/rename';
import { nameOf } from '../core/spec/assist/subject';
import { subjectOf } from './navigation';
import { LSPErrorCodes, ResponseError } from './protocol';
import { type Session, rangeIn } from './session';
import { type DocumentEdit, moveEdit, textEdit, workspaceEdit } from './workspace-edit';

/** Turns a Refusal into a failed request, whose message the editor shows. */
function answering<Result>(work: () => Result): Result | ResponseError {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
    throw error;
  }
}

export function serveRename(session: Session): ServerCapabilities {
  session.connection.onPrepareRename((request) =>
    answering(() => {
      const found = subjectOf(session, request);
      if (!found) return null;
      refuseUnlessRenamable(found.subject, found.folder);
      return { range: rangeIn(found.file, found.span), placeholder: nameOf(found.subject) };
    }),
  );

  session.connection.onRenameRequest((request) =>
    answering(() => {
      const found = subjectOf(session, request);
      if (!found) return null;
      const { edits, move } = planRename(found.subject, request.newName, found.neighbours(), found.folder);
      const changes: DocumentEdit[] = [...edits].map(([file, each]) => textEdit(session, file, each));
      if (move) changes.push(moveEdit(session, move.from, move.to));
      const edit = workspaceEdit(session, changes);
      if (!edit)
        throw new Refusal("An id is also its file's name, and this editor cannot rename files for a server.");
      return edit;
    }),
  );
  return { renameProvider: { prepareProvider: true } };
}
