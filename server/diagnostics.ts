import type { Diagnostic } from 'vscode-languageserver';
import type { Problem, SpecFile } from '../core/spec/file';
import { DiagnosticSeverity } from './protocol';
import { type Session, rangeIn, uriOf } from './session';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function toDiagnostic(file: SpecFile, problem: Problem): Diagnostic {
  const { code, severity, message } = problem;
  return {
    range: rangeIn(file, problem),
    severity: SEVERITIES[severity],
    code,
    source: 'gatehouse',
    message,
  };
}

/** Sends a file's problems: for an open file whenever it is checked, and for any other when they have changed. */
export function publisher(session: Session): (file: SpecFile, problems: Problem[]) => void {
  const shown = new Map<string, { uri: string; content: string }>();
  const send = (uri: string, diagnostics: Diagnostic[]) =>
    void session.connection.sendDiagnostics({
      uri,
      diagnostics,
      version: session.documents.get(uri)?.version,
    });

  return (file, problems) => {
    const before = shown.get(file.path);
    const isOpen = session.openUris.has(file.path);
    if (!isOpen && !before && problems.length === 0) return;
    // An editor may take two spellings of a URI for two files, so the one that it was last sent is kept.
    const uri = isOpen || !before ? uriOf(session, file.path) : before.uri;
    const diagnostics = problems.map((problem) => toDiagnostic(file, problem));
    const content = JSON.stringify(diagnostics);
    if (before && before.uri !== uri) send(before.uri, []);
    if (isOpen || before?.content !== content) send(uri, diagnostics);
    if (problems.length > 0) shown.set(file.path, { uri, content });
    else shown.delete(file.path);
  };
}
