import type { FileDiagnostic } from '../../core/spec/check';
import { plain } from '../output';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const data = (text: string) => plain(text).replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);

/** A workflow command, which GitHub Actions shows as an annotation on the line. */
export function asAnnotation(diagnostic: FileDiagnostic): string {
  const { file, line, column, endLine, endColumn, severity, code, message } = diagnostic;
  // GitHub takes columns only for an annotation of one line.
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
  const properties = `file=${property(file)},line=${line},endLine=${endLine}${columns},title=${code}`;
  return `::${COMMANDS[severity]} ${properties}::${data(message)}`;
}
