import { dirname, join } from 'node:path';
import type { CodeAction, ServerCapabilities } from 'vscode-languageserver';
import { guardText } from '../core/spec/assist/snippets';
import { checkFile } from '../core/spec/check';
import type { Fix } from '../core/spec/file';
import { specPath } from '../core/spec/layout';
import { toDiagnostic } from './diagnostics';
import { CodeActionKind } from './protocol';
import { type Opened, type Session, opened, uriOf } from './session';
import { type DocumentEdit, moveEdit, textEdit, workspaceEdit } from './workspace-edit';

export function serveCodeActions(session: Session): ServerCapabilities {
  session.connection.onCodeAction(({ textDocument, range, context }) => {
    const open = opened(session, textDocument.uri);
    if (!open || context.only?.includes(CodeActionKind.QuickFix) === false) return null;
    // Fixes are worked out from the text as it is now, not from the diagnostics that the editor last saw.
    return checkFile(open.file, open.folder).flatMap((problem) => {
      const diagnostic = toDiagnostic(open.file, problem);
      if (diagnostic.range.end.line < range.start.line || range.end.line < diagnostic.range.start.line)
        return [];
      return problem.fixes.flatMap((fix, index): CodeAction[] => {
        const edit = workspaceEdit(session, changesOf(session, open, fix));
        const action = {
          title: fix.title,
          kind: CodeActionKind.QuickFix,
          diagnostics: [diagnostic],
          isPreferred: index === 0,
        };
        return edit ? [{ ...action, edit }] : [];
      });
    });
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
}

function changesOf(
  session: Session,
  { file, folder }: Opened,
  { edits, renameTo, newGuard }: Fix,
): DocumentEdit[] {
  if (renameTo) return [moveEdit(session, file.path, join(dirname(file.path), renameTo))];
  if (!newGuard) return [textEdit(session, file, edits)];
  const path = specPath(folder.path, 'guard', newGuard.id);
  const content = { start: 0, end: 0, text: guardText(newGuard) };
  return [{ kind: 'create', uri: uriOf(session, path) }, textEdit(session, { path, text: '' }, [content])];
}
