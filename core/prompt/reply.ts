const REQUEST = /^[-*> \t]{0,8}read\*{0,2}:\*{0,2}[ \t]{0,8}(\S.{0,400})$/gim;
const CONFIDENCE =
  /\*{0,2}\bconfidence\W{0,3}[:=][*_ \t]{0,8}(\d{0,3}[.,]?\d{1,6})(?!\d)( ?%| ?\/ ?\d+)?[*_."]{0,4}/gi;
const MOST_REQUESTS = 8;
const LONGEST_SUMMARY = 600;

/** The files that a reply asks to see. */
export function requestsIn(prose: string): string[] {
  const named = [...prose.matchAll(REQUEST)].flatMap(([, paths = '']) => paths.split(', '));
  return [...new Set(named.map((path) => path.replace(/[`"*]/g, '').trim()))].slice(0, MOST_REQUESTS);
}

/** The last confidence reported, from 0 to 1. A figure on no known scale is none. */
export function confidenceIn(prose: string): number | undefined {
  const [, figure, unit] = [...prose.matchAll(CONFIDENCE)].at(-1) ?? [];
  if (figure === undefined) return undefined;
  const scale = unit === undefined ? 1 : Number(unit.replace(/\D/g, '') || 100);
  const confidence = Number(figure.replace(',', '.')) / scale;
  return confidence <= 1 ? confidence : undefined;
}

/** What a Cog said of its change. An agent says it last, after its working. */
export function summaryOf(prose: string, keep: 'start' | 'end'): string {
  const said = prose.replace(CONFIDENCE, '').trim();
  if (said.length <= LONGEST_SUMMARY) return said;
  // Cut at a space, since half a secret is no longer known for one.
  return keep === 'start'
    ? `${said.slice(0, LONGEST_SUMMARY).replace(/\S*$/, '')}…`
    : `…${said.slice(-LONGEST_SUMMARY).replace(/^\S*/, '')}`;
}
