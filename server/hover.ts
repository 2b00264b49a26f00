import type { ServerCapabilities } from 'vscode-languageserver';
import { hoverAt } from '../core/spec/assist/hover';
import { type Session, markup, opened, rangeIn } from './session';

export function serveHover(session: Session): ServerCapabilities {
  session.connection.onHover(({ textDocument, position }) => {
    const open = opened(session, textDocument.uri);
    const found = open && hoverAt(open.file, open.document.offsetAt(position), open.folder);
    if (!found) return null;
    const contents = markup(found.markdown, session.client.textDocument?.hover?.contentFormat);
    return { contents, range: rangeIn(open.file, found.span) };
  });
  return { hoverProvider: true };
}
