import type { ServerCapabilities } from 'vscode-languageserver';
import { signalsOf } from '../core/spec/condition/parse';
import { type SpecFile, spanOf } from '../core/spec/file';
import { conditionOf, signalsFor } from '../core/spec/gate-reading';
import { type Session, opened, rangeIn } from './session';

const TRY_GATE = 'gatehouse.tryGate';

/** A lens carries its Gate's signals, so it is refreshed when the Gate is checked again because a Guard changed. */
export function lensRefresher(session: Session): (file: SpecFile) => void {
  const checked = new WeakSet<SpecFile>();
  return (file) => {
    const canRefresh =
      session.client.workspace?.codeLens?.refreshSupport && session.commands.includes(TRY_GATE);
    if (!canRefresh || file.kind !== 'gate' || !session.openUris.has(file.path)) return;
    if (checked.has(file))
      session.connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
    checked.add(file);
  };
}

export function serveCodeLens(session: Session): ServerCapabilities {
  session.connection.onCodeLens(({ textDocument: { uri } }) => {
    const open = session.commands.includes(TRY_GATE) ? opened(session, uri) : undefined;
    if (open?.file.kind !== 'gate' || conditionOf(open.file)?.mistakes.length !== 0) return null;
    const { when, then, otherwise } = open.file.fields;
    if (!when || !then || !otherwise) return null;
    const { byName } = signalsFor(open.file, open.folder);
    const signals = signalsOf(when).map((name) => {
      const { type = 'boolean', description = '' } = byName.get(name)?.[0] ?? {};
      return { name, type, description };
    });
    // oxlint-disable-next-line unicorn/no-thenable -- the format names this field; it never holds a function
    const gate = { uri, id: open.file.id, when, then, otherwise, signals };
    const command = { title: 'Try this Gate', command: TRY_GATE, arguments: [gate] };
    return [{ range: rangeIn(open.file, spanOf(open.file, 'when')), command }];
  });
  return { codeLensProvider: {} };
}
