import { proseOf } from '../patch/format';

export interface Request {
  verb: 'Read' | 'Search';
  /** The place to read, or the text to find. */
  what: string;
}

const labelled = (label: string) =>
  new RegExp(String.raw`^(?:[-*>#\x60 \t]|\d\.){0,8}(${label})\*{0,2}:\*{0,2}[ \t]{0,8}(\S.*)$`, 'gim');

const REQUEST = labelled('read|search');
const BLOCKED = labelled('blocked');
/** `Blocked: none`, and an echo of the rule's own `Blocked: REASON`. */
const NOT_BLOCKED = /^(?:no|none|nothing|false|n\/a|reason|\d+)\W*$/i;
const CONFIDENCE =
  /\*{0,2}\bconfidence\W{0,3}[:=][*_ \t]{0,8}(\d{0,3}[.,]?\d{1,6})(?!\d)( ?%| ?\/ ?\d+)?[*_."]{0,4}/gi;
const LONGEST_REQUEST = 400;
const LONGEST_SUMMARY = 600;
/** What an agent prints before its last words may be its tools' output. */
const AGENTS_LAST_WORDS = 2000;

/** What a model's reply asks to see. One that carries a patch asks for nothing. */
export function requestsIn(reply: string): Request[] {
  if (proseOf(reply).replace(/\s/g, '') !== reply.replace(/\s/g, '')) return [];
  return [...reply.matchAll(REQUEST)].flatMap(([line, verb = '', rest = '']): Request[] => {
    const text = (/^[^:]*`/.test(line) ? rest.replace(/`\s*$/, '') : rest).trim().slice(0, LONGEST_REQUEST);
    if (/search/i.test(verb)) return [{ verb: 'Search', what: text.replace(/^(["'`])(.+)\1$/, '$2') }];
    return text.split(', ').map((place) => ({ verb: 'Read', what: place.replace(/[`"*]/g, '').trim() }));
  });
}

/** The last confidence reported, from 0 to 1. A figure on no known scale is none. */
export function confidenceIn(prose: string): number | undefined {
  const [, figure, unit] = [...prose.matchAll(CONFIDENCE)].at(-1) ?? [];
  if (figure === undefined) return undefined;
  const scale = unit === undefined ? 1 : Number(unit.replace(/\D/g, '') || 100);
  const confidence = Number(figure.replace(',', '.')) / scale;
  return confidence <= 1 ? confidence : undefined;
}

/** What a Cog said beside its change, and whether it gave up. An agent says it last, after its working. */
export function wordsIn(reply: string, agent: boolean): { said: string; blocked?: true } {
  const prose = (agent ? reply : proseOf(reply)).replace(CONFIDENCE, '').trim();
  const last = agent ? shortened(prose, AGENTS_LAST_WORDS, 'end') : prose;
  const found = [...last.matchAll(BLOCKED)].findLast(([, , reason = '']) => !NOT_BLOCKED.test(reason));
  if (!found) return { said: shortened(prose, LONGEST_SUMMARY, agent ? 'end' : 'start') };
  const reason = last.slice(found.index + found[0].length - (found[2]?.length ?? 0));
  return { said: `Blocked: ${shortened(reason, LONGEST_SUMMARY, 'start')}`, blocked: true };
}

/** Cuts at a space, since half a secret is no longer known for one. */
function shortened(text: string, length: number, keep: 'start' | 'end'): string {
  if (text.length <= length) return text;
  return keep === 'start'
    ? `${text.slice(0, length).replace(/\S*$/, '')}…`
    : `…${text.slice(-length).replace(/^\S*/, '')}`;
}
