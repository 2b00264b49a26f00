import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../faults';
import { builtInFiles } from '../built-in';
import { checkFile } from '../check';
import { isSignalName } from '../condition/tokens';
import { type Edit, type SpecFile, isReadable } from '../file';
import type { SpecFolder } from '../folder';
import { signalsFor } from '../gate-reading';
import { KINDS, isUsableId } from '../layout';
import { code } from '../wording';
import { definitionsOf, listersOf, usesOf, withJoinedGuards } from './occurrences';
import { type Subject, nameOf } from './subject';

export interface Renaming {
  edits: Map<SpecFile, Edit[]>;
  move?: { from: string; to: string };
}

export function refuseUnlessRenamable(subject: Subject, folder: SpecFolder): void {
  const definitions = definitionsOf(subject, folder);
  const name = code(nameOf(subject));
  if (definitions.length === 0) throw new Refusal(`${name} is not defined in any file that can be read.`);
  if (definitions.some(({ file }) => file.builtIn))
    throw new Refusal(`${name} is built in, and cannot be renamed.`);
}

/** Every change that a new name needs, or a `Refusal` when it would leave something behind or change a meaning. */
export function planRename(start: Subject, name: string, files: SpecFile[], folder: SpecFolder): Renaming {
  const subject = withJoinedGuards(start, files, folder);
  const old = nameOf(subject);
  refuseUnlessRenamable(subject, folder);
  const edits = new Map<SpecFile, Edit[]>();
  if (name === old) return { edits };
  const objection = objectionTo(subject, name, files, folder);
  if (objection) throw new Refusal(objection);
  const unreadable = files.find((file) => !isReadable(file) && file.text.includes(old));
  if (unreadable) {
    throw new Refusal(
      `${basename(unreadable.path)} mentions ${code(old)} but cannot be read. Fix its YAML first.`,
    );
  }

  for (const occurrence of [...definitionsOf(subject, folder), ...usesOf(subject, files)]) {
    const edit = occurrence.renamed(name);
    const others = edits.get(occurrence.file) ?? [];
    // Text under an anchor occurs once for each of its aliases.
    if (!others.some(({ start: at }) => at === edit.start)) edits.set(occurrence.file, [...others, edit]);
  }
  const doubtful = files.find((file) => hidesName(file, subject, edits.get(file) ?? [], folder));
  if (doubtful)
    throw new Refusal(
      `${basename(doubtful.path)} mentions ${code(old)} where it has a mistake. Fix that first.`,
    );
  const from = subject.type === 'spec' ? folder.find(subject.kind, subject.id)?.path : undefined;
  return { edits, move: from === undefined ? undefined : { from, to: join(dirname(from), `${name}.yaml`) } };
}

/** Whether an error may have kept a use of the name from being found: in a field that was not read, or a condition. */
function hidesName(file: SpecFile, subject: Subject, edits: Edit[], folder: SpecFolder): boolean {
  const name = nameOf(subject);
  if (!file.text.includes(name) || !checkFile(file, folder).some(({ severity }) => severity === 'error'))
    return false;
  const reporters = file.kind === 'gate' ? signalsFor(file, folder).byName.get(name) : undefined;
  const mayBeOurs =
    subject.type === 'signal' && (reporters?.some(({ guard }) => subject.guards.includes(guard)) ?? true);
  let key = '';
  for (const { 0: word, 1: top, index } of file.text.matchAll(
    /^([\w-]+):|(?<!\S)#.*|[^\s,[\]{}()"':<>=!]+/gm,
  )) {
    key = top ?? key;
    const isUnread = !(key in file.fields) || (key === 'when' && mayBeOurs);
    if (word === name && isUnread && !edits.some(({ start, end }) => start <= index && index < end))
      return true;
  }
  return false;
}

function objectionTo(
  subject: Subject,
  name: string,
  files: SpecFile[],
  folder: SpecFolder,
): string | undefined {
  if (subject.type === 'settings-cog') {
    if (name.trim() === '') return 'A Cog needs a name.';
    return subject.settings.fields.cogs?.some(({ id }) => id === name)
      ? `There is already a Cog ${code(name)}.`
      : undefined;
  }
  if (subject.type === 'spec') {
    if (!isUsableId(name))
      return `${code(name)} cannot be the name of a file. Use letters, digits and \`-\`.`;
    // Where file names ignore case, the move would replace that other file.
    const clashes = (id: string) => id !== subject.id && id.toLowerCase() === name.toLowerCase();
    const taken = [...folder.ids(subject.kind)].find(clashes);
    const binds = (file: SpecFile) =>
      file.references.some(({ kind, id, isKey }) => isKey && kind === subject.kind && id === name);
    const binder = taken ? undefined : files.find(binds);
    if (binder) return `${basename(binder.path)} already has an entry for ${code(name)}.`;
    return taken && `There is already a spec ${code(taken)} in \`${KINDS[subject.kind].folder}\`.`;
  }
  if (!isSignalName(name) || name === 'always') {
    return `A condition cannot read ${code(name)}. Use a-z, digits and \`_\`, starting with a letter.`;
  }
  const inherited = builtInFiles().filter(
    (file) => file.kind === 'gate' && folder.find('gate', file.id) === file,
  );
  const [builtInUse] = usesOf(subject, inherited);
  if (builtInUse)
    return `The built-in Gate ${code(builtInUse.file.id)} reads this signal, and cannot be changed.`;
  const rival =
    subject.guards.find((guard) => guard.signals?.some((signal) => signal.name === name)) ??
    listersOf(subject, files).flatMap((gate) => signalsFor(gate, folder).byName.get(name) ?? [])[0]?.guard;
  return rival && `The Guard ${code(rival.id)} already reports ${code(name)}.`;
}
