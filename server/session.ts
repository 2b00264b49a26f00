import type {
  ClientCapabilities,
  Connection,
  MarkupContent,
  Range,
  TextDocuments,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { BUILT_IN_SCHEME, builtInFiles } from '../core/spec/built-in';
import { type SpecFile, derived } from '../core/spec/file';
import { SpecFolder, NO_FOLDER } from '../core/spec/folder';
import { positionsIn } from '../core/spec/lines';
import type { LiveWorkspace } from '../core/spec/live/workspace';
import type { Span } from '../core/spec/yaml/tree';

/** What every feature works with. */
export interface Session {
  connection: Connection;
  documents: TextDocuments<TextDocument>;
  workspace: LiveWorkspace;
  client: ClientCapabilities;
  /** The editor's own commands, which it names in `initializationOptions`. */
  commands: unknown[];
  /** The URI under which each open file was opened. Editors spell the same path in different ways. */
  openUris: Map<string, string>;
}

/** An open spec or settings file. */
export interface Opened {
  file: SpecFile;
  folder: SpecFolder;
  document: TextDocument;
  /** Every file that could refer to it. This waits for all of them to be read. */
  neighbours(): SpecFile[];
}

export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}

export function uriOf({ openUris }: Session, path: string): string {
  return openUris.get(path) ?? URI.file(path).toString();
}

export function builtInAt(uri: string): SpecFile | undefined {
  const { scheme, path } = URI.parse(uri);
  return scheme === BUILT_IN_SCHEME ? builtInFiles().find((file) => `/${file.path}` === path) : undefined;
}

export function opened({ documents, workspace }: Session, uri: string): Opened | undefined {
  const document = documents.get(uri);
  if (!document) return undefined;
  const path = pathOf(uri);
  if (path === undefined) {
    const file = builtInAt(uri);
    return file && { file, folder: NO_FOLDER, document, neighbours: builtInFiles };
  }
  const found = workspace.at(path);
  if (!found) return undefined;
  const { file, catalogue } = found;
  const neighbours = () => {
    workspace.finish();
    return catalogue.files();
  };
  return { file, folder: catalogue.folder, document, neighbours };
}

type Text = Pick<SpecFile, 'text' | 'memo'>;
const positionsOf = ({ text }: Text) => positionsIn(text);

export function rangeIn(file: Text, { start, end }: Span): Range {
  const positionOf = derived(file, positionsOf);
  return { start: positionOf(start), end: positionOf(end) };
}

export function markup(markdown: string, formats: readonly string[] | undefined): MarkupContent {
  if (formats?.includes('markdown') !== false) return { kind: 'markdown', value: markdown };
  return { kind: 'plaintext', value: markdown.replace(/\\(.)|\*\*/g, '$1') };
}
