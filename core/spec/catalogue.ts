import { resolve } from 'node:path';
import { Fault } from '../faults';
import { builtIn, builtInFiles } from './built-in';
import { type FileDiagnostic, diagnose, errorsText } from './check';
import type { SpecFile } from './file';
import { SpecFolder, NO_FOLDER } from './folder';
import type { Gate, Guard, Op, Track } from './kinds';
import { nearest } from './nearest';
import { referenceId } from './reference';
import type { FieldsOf } from './schemas';
import { code } from './wording';

export type { FileDiagnostic } from './check';
export { signalsOf } from './condition/parse';

type Loaded = 'gate' | 'guard' | 'op' | 'track';

/** A folder's specs over the built-in ones, by id. A spec with an error is in `diagnostics` only. */
export interface Catalogue {
  gates: ReadonlyMap<string, Gate>;
  guards: ReadonlyMap<string, Guard>;
  ops: ReadonlyMap<string, Op>;
  tracks: ReadonlyMap<string, Track>;
  /** The absolute path of a spec's file; `undefined` for a built-in or unknown one. */
  fileOf(kind: Loaded, id: string): string | undefined;
  diagnostics: FileDiagnostic[];
}

/**
 * Reads and checks the catalogue in `folder`, whose diagnostics name files relative to the current folder.
 * A missing folder is an empty one; with no folder, there are only the built-in specs.
 */
export function loadCatalogue(folder?: string): Catalogue {
  return catalogueOf(folder === undefined ? NO_FOLDER : new SpecFolder(resolve(folder)), process.cwd());
}

export function catalogueOf(folder: SpecFolder, base: string): Catalogue {
  const own = folder.files();
  const broken = new Set<SpecFile>();
  const diagnostics = own.flatMap((file) => {
    const found = diagnose(file, folder, base);
    if (found.some(({ severity }) => severity === 'error')) broken.add(file);
    return found;
  });
  const specsOf = <K extends Loaded>(kind: K) => {
    const specs = new Map<string, FieldsOf<K>>();
    for (const file of [...builtInFiles(), ...own]) {
      if (file.kind !== kind) continue;
      // A broken file still hides the built-in spec that it was written to replace.
      if (broken.has(file) || !('id' in file.fields)) specs.delete(file.id);
      // Built-in specs are copied, so that a caller who changes one changes only its own catalogue.
      else specs.set(file.id, (file.builtIn ? structuredClone(file.fields) : file.fields) as FieldsOf<K>);
    }
    return specs;
  };
  return {
    gates: specsOf('gate'),
    guards: specsOf('guard'),
    ops: specsOf('op'),
    tracks: specsOf('track'),
    fileOf: (kind, id) => folder.peek(kind, `${id}.yaml`)?.path,
    diagnostics,
  };
}

/** Whether the catalogue's own file takes the place of a built-in spec. */
export function overrides(catalogue: Catalogue, kind: Loaded, id: string): boolean {
  return catalogue.fileOf(kind, id) !== undefined && builtIn(kind, id) !== undefined;
}

/** The Gate that `id` or `id:version` names. Throws a `Fault` when there is none, or it has errors. */
export function getGate(catalogue: Catalogue, reference: string): Gate {
  const id = referenceId(reference);
  const gate = catalogue.gates.get(id);
  if (gate) return gate;
  const errors = catalogue.diagnostics.filter(
    ({ file, severity }) => severity === 'error' && `/${file}`.endsWith(`/gates/${id}.yaml`),
  );
  if (errors.length > 0) {
    throw new Fault(errorsText(`The Gate ${code(id)} has errors:`, errors));
  }
  const meant = nearest(id, catalogue.gates.keys());
  throw new Fault(`There is no Gate ${code(id)}.${meant ? ` Did you mean ${code(meant)}?` : ''}`);
}
