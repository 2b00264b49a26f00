import { LOOP_STATES } from '../words';
import { OPERATORS, type Token, isSignalName, tokenise } from '../condition/tokens';
import { addGuard } from '../edits';
import type { Edit } from '../file';
import type { SpecFolder } from '../folder';
import { type Declaration, signalsOfGuards } from '../gate-reading';
import { referenceId } from '../reference';
import { nodeAt } from '../yaml/tree';
import type { Cursor } from './cursor';
import { explainSignal } from './explain';
import { type Suggestion, type Suggestions, shortlist } from './suggestion';

const JOINERS: Suggestion[] = [
  { label: 'and', type: 'keyword', text: 'and ', detail: 'both must hold', continues: true },
  { label: 'or', type: 'keyword', text: 'or ', detail: 'either may hold', continues: true },
];

export function completeCondition(cursor: Cursor, folder: SpecFolder): Suggestions {
  const { text } = cursor.scalar;

  // A word is appended so that a trailing `and` or `or` is read as a joiner, not as a value.
  const tokens = tokenise(`${cursor.preceding} x`).slice(0, -1);
  const [previous, earlier] = [tokens.at(-1), tokens.at(-2)];
  const list = nodeAt(cursor.root, ['guards']);
  const listed =
    list?.type === 'list'
      ? list.items.flatMap(({ data }) => (typeof data === 'string' ? referenceId(data) : []))
      : [];
  const { byName } = signalsOfGuards(listed, folder);
  const declarationOf = (signal: Token | undefined) => byName.get(signal?.text ?? '')?.[0];

  if (!previous || previous.type === 'joiner') {
    const own = [...byName.values()]
      .flatMap((all) => all.slice(0, 1))
      .filter(({ name }) => isSignalName(name));
    const others = otherSignals(cursor, folder, byName);
    const always: Suggestion[] = text.trim().includes(' ')
      ? []
      : [{ label: 'always', type: 'keyword', detail: 'whatever the Guards found' }];
    return { ...others, items: [...own.map((each) => signalSuggestion(each)), ...always, ...others.items] };
  }
  if (previous.type === 'operator') return { items: values(declarationOf(earlier)) };
  if (earlier?.type === 'operator') return { items: JOINERS };
  return { items: previous.text === 'always' ? [] : [...operators(declarationOf(previous)), ...JOINERS] };
}

function signalSuggestion(declaration: Declaration, also?: Edit): Suggestion {
  const { name, type = '', guard } = declaration;
  return {
    label: name,
    type: 'signal',
    detail: `${type} from ${guard.id}${also ? ' (adds it to guards)' : ''}`.trim(),
    also,
    explain: () => explainSignal(declaration),
  };
}

/** The signals of Guards that the Gate does not list, each with the edit that lists its Guard. */
function otherSignals(cursor: Cursor, folder: SpecFolder, own: ReadonlyMap<string, unknown>): Suggestions {
  const { names, isPartial } = shortlist(folder.signalNames(), cursor.typed);
  const items = names
    .filter((name) => !own.has(name) && isSignalName(name))
    .flatMap((name) => signalsOfGuards(folder.reporters(name), folder).byName.get(name) ?? [])
    .flatMap((declaration): Suggestion[] => {
      const edit = addGuard(cursor.text, cursor.root, declaration.guard.id);
      if (!edit) return [];
      const also = { text: edit.text, start: cursor.original(edit.start), end: cursor.original(edit.end) };
      return [signalSuggestion(declaration, also)];
    });
  return { items, isPartial };
}

function operators(declaration: Declaration | undefined): Suggestion[] {
  const isOrdered = (declaration?.type ?? 'number') === 'number';
  return OPERATORS.filter((operator) => isOrdered || operator === '==' || operator === '!=').map((label) => ({
    label,
    type: 'operator',
    text: `${label} `,
    continues: true,
  }));
}

function values(declaration: Declaration | undefined): Suggestion[] {
  const words = declaration?.guard.id === 'loop-guard' ? LOOP_STATES : [];
  const byType = { boolean: ['true', 'false'], number: ['0', '0.5', '1'], string: words };
  return byType[declaration?.type ?? 'boolean'].map((label) => ({ label, type: 'value' }));
}
