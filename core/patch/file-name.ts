// The ways in which a reply says which file a block or a fence is about.
import { decoded } from './bytes';

export interface FileName {
  path: string;
  /** The words around the name say that the whole file follows. */
  declared: boolean;
  /** The words around the name show that it is a file's, and not a method's. */
  labelled?: boolean;
}

const MAX_LINE = 1000;
const LABEL = /^((?:(?:whole|full|complete|entire|new|updated) )?(?:file ?(?:name|path)?|path))\s*:\s*/i;
const DECLARES = /\b(?:whole|full|complete|entire)\b/i;
/** Words that announce a whole file: "the complete file", but not "the complete fix for". */
const DECLARES_A_FILE = /\b(?:whole|full|complete|entire),? (?:\w+ed |new )?(?:file|contents?|version|``)/i;
const CREATES = /\b(?:new file|create)\b/i;
const PRESENTS = /\b(?:updated|complete|full|corrected|fixed|rewritten|revised|new version)\b/i;
const SPEAKS_OF_A_PART =
  /\b(?:function|method|class|part|section|snippet|excerpt|lines?|block|example|output|error|current|original|in|to)\b/i;
const NO_EXTENSION = /^(?:\w*[a-z]file|[A-Z]{4,})$/;
const USUAL_NAME =
  /\/|^\.|^\w+file$|\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kt|rb|php|cs|c|h|cpp|hpp|swift|sh|sql|md|rst|txt|json|ya?ml|toml|ini|cfg|xml|html|s?css|vue|svelte|mod)$/;
/** The name comes straight after the words that create it, whatever else the sentence says. */
const CREATES_THIS =
  /\b(?:new (?:\w+ )?file|creat(?:e|ing)(?: (?:a|the) file)?)(?: called| named| at)?[,:]? ``/i;
const ASKS_FOR_A_CHANGE =
  /(?:^|, |\b(?:also|and|then|now|finally|next|to|must|will|I'll) )(?:add|append|insert|put|change|replace|update|modify|edit|remove|delete|create)\b/i;
const HEDGES = /\b(?:could|can|may|might|optional\w*|if|consider|want|later|example|not|don't|no need)\b/i;
/** Words that lead up to a name, and are no part of it. */
const LEADS_UP =
  /^(?:creat|add|updat|edit|chang|modif|writ|fix|put|mak|us)(?:e|es|ed|s|y|ing|ying)?$|^(?:an?|the|this|new|file|called|named|in|into|to|at|for|with|and|then|now|next|also|finally|here|is|see)$|[:,;!?"`]|\.\w*$/i;
/** `<path>src/a.ts</path>` and `<file path="src/a.ts">`. */
const TAG = /^<(?:path|file\w*)>([^<>]+)<\/\w+>$|^<\w+ (?:path|file\w*)=["']([^"']+)["'][^<>]*>$/;

/** Whether a name is a file's by its look alone. */
export function isUsualName(name: string): boolean {
  return USUAL_NAME.test(name);
}

function looksLikePath(word: string): boolean {
  if (/[\s<>|*?"`;,={}]|^[-+]|:\/\/|\(\)|:\d+$/.test(word)) return false;
  return /\.[A-Za-z][\w-]*$|[/\\][^/\\]+$/.test(word) || NO_EXTENSION.test(word);
}

function withoutMarkup(line: string): string {
  return decoded(line)
    .trim()
    .replace(/^(?:#{1,6}|[-*]|\d+[.)])\s+/, '')
    .replaceAll('**', '')
    .replace(/^\*([^*]+)\*(?=:?$)/, '$1')
    .replace(/(?<!\S)\[([^[\]]+)\]\([^()\s]+\)/g, '$1')
    .replace(TAG, 'File: $1$2');
}

/** The name that a line ends with, if it has spaces: `docs/First Steps.md`, "Create Read Me.txt:". */
export function nameWithSpaces(line: string): string | undefined {
  return line.length > MAX_LINE ? undefined : spacedNameEnding(withoutMarkup(line).replace(/[:.]$/, ''));
}

function spacedNameEnding(text: string): string | undefined {
  const words = text.split(' ');
  const last = words.pop() ?? '';
  if (!/\.[A-Za-z]\w*$/.test(last) || !looksLikePath(last)) return undefined;
  const folder = words.findIndex((word) => /\/[^/.]+$/.test(word));
  // Once a path has begun, only punctuation or an extension ends it.
  const start =
    folder >= 0 && !words.slice(folder).some((word) => /[:,;`]|\.\w*$/.test(word))
      ? folder
      : words.findLastIndex((word) => LEADS_UP.test(word)) + 1;
  return start < words.length ? [...words.slice(start), last].join(' ') : undefined;
}

/** A path from its first word on, with no word of a sentence in it. */
function isPathWithSpaces(text: string): boolean {
  const [first = '', ...rest] = text.split(' ').slice(0, -1);
  return /\w\/\w/.test(first) && !rest.some((word) => LEADS_UP.test(word)) && spacedNameEnding(text) === text;
}

/** A line that is nothing but a name: `src/a.ts`, `**src/a.ts**`, `### File: src/a.ts`. */
export function nameAlone(line: string): FileName | undefined {
  if (line.length > MAX_LINE) return undefined;
  const text = withoutMarkup(line).replace(/:$/, '');
  const [, rest = text, note = ''] = /^(.*\S) \(([\w ]+)\)$/.exec(text) ?? [];
  const label = LABEL.exec(rest)?.[1];
  const bare = rest.replace(LABEL, '');
  const quoted = /^([`'"])([^`'"]+)\1$/.exec(bare)?.[2];
  const path = quoted ?? bare;
  if (SPEAKS_OF_A_PART.test(note)) return undefined;
  const named = label
    ? path !== ''
    : looksLikePath(quoted?.replaceAll(' ', '_') ?? path) || isPathWithSpaces(path);
  return named
    ? {
        path,
        declared: DECLARES.test(`${label} ${note}`),
        labelled: label !== undefined || CREATES.test(note),
      }
    : undefined;
}

/** A comment that is nothing but a name: `// src/a.ts`, `# File: a.py`. */
export function nameInComment(line: string): FileName | undefined {
  if (line.length > MAX_LINE) return undefined;
  const inside = /^(?:\/\/|#|--|\/\*|<!--) +(.+?)(?: \*\/| -->)?$/.exec(line)?.[1];
  const name = inside === undefined ? undefined : nameAlone(inside);
  return name && /[./]/.test(name.path) ? name : undefined;
}

/** The name in a fence's opening line: `ts title="src/a.ts"`, `ts:src/a.ts`, `src/a.ts`. */
export function nameInInfo(info: string): FileName | undefined {
  const text = decoded(info);
  const path =
    /\b(?:title|file|filename|path|name)=(["'])(.+?)\1/.exec(text)?.[2] ??
    [text, text.replace(/^\w+[ :]/, '')].find(isPathWithSpaces) ??
    text.split(/[\s:=]+/).find((word) => /[./]/.test(word) && looksLikePath(word));
  return path === undefined ? undefined : { path, declared: false };
}

/** The one file that a sentence mentions: "In `src/a.ts`:". */
export function nameInSentence(line: string): string | undefined {
  if (line.length > MAX_LINE) return undefined;
  const text = withoutMarkup(line).replace(/(?<=\w):\d+(?:[-:]\d+)?\b/g, '');
  // Quoted words that start in lower case are a command, as `python main.py` is.
  const isName = (name: string) =>
    looksLikePath(name) || (/^[A-Z]|^\S+\//.test(name) && spacedNameEnding(name) === name);
  const quoted = [...text.matchAll(/`([^`]+)`/g)].flatMap((match) => match[1] ?? []).filter(isName);
  const words = text.split(/\s+/).map((word) => word.replace(/[.,:]$/, ''));
  const paths = new Set(quoted.length > 0 ? quoted : words.filter((word) => /\w\w\.\w|\/.*\./.test(word)));
  const [path] = paths;
  return paths.size === 1 && path !== undefined && isName(path) ? path : undefined;
}

const lastSentence = (line: string) => line.split(/(?<=[.!?]) /).at(-1) ?? '';

/** The file that a sentence says to change with the code below it: "Then add this to `src/a.ts`:". */
export function nameToChange(line: string): string | undefined {
  const sentence = lastSentence(line);
  const path = nameInSentence(sentence);
  if (path === undefined) return undefined;
  const words = withoutMarkup(sentence).replace(path, '');
  return ASKS_FOR_A_CHANGE.test(words) && !HEDGES.test(words) && words.endsWith(':') ? path : undefined;
}

/** A sentence that presents a file, and no mere part of one: "Here is the complete `src/a.ts`:". */
export function namePresented(line: string): FileName | undefined {
  const sentence = lastSentence(line);
  const path = nameInSentence(sentence);
  if (path === undefined) return undefined;
  const words = decoded(sentence).replace(path, '');
  const isNew = CREATES_THIS.test(words) && !HEDGES.test(words);
  if (!isNew && SPEAKS_OF_A_PART.test(words)) return undefined;
  const [declared, labelled] = [DECLARES_A_FILE.test(words), isNew || CREATES.test(words)];
  return declared || labelled || PRESENTS.test(words) ? { path, declared, labelled } : undefined;
}
