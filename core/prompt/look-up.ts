// Answers a model's `Search:` and `Read:` lines. What cannot be given is said, with the reason.
import { isAbsolute, posix, relative, resolve } from 'node:path';
import { listFiles } from '../git/files';
import type { Redactor } from '../secrets/redact';
import { type Span, showExcerpts } from '../symbols/excerpt';
import { nearestPath, nearestSymbol } from '../symbols/nearest-name';
import { type Source, inContext, openSource, piecesOf, spanAround } from '../symbols/source';
import { tailsOf, tidySymbol } from '../symbols/symbol-index';
import type { Request } from './reply';
import { search } from './search';
import { codeSection, fit, joined } from './sections';

export interface Repository {
  /** The project's root. Every path that a Cog reads or writes starts there. */
  root: string;
  /** The repository's top, where that lies above the root. */
  top?: string;
  redactor: Redactor;
}

const MOST_REQUESTS = 12;
/** `path:12`, `path:12-30`, `path#L12-L30` and `path (lines 12 to 30)`. */
const LINES = /^(.+?)(?:[:#] ?|,? \(?lines? )L?(\d+)(?:(?: ?[-–] ?|\.\.| to )L?(\d+)|:\d+)?\)?$/;
const SYMBOL = /^(.{2,}?)(?:::?|#) ?(.+)$/;

/** The project's own files first. */
async function filesOf({ root, top = root }: Repository): Promise<string[]> {
  const prefix = relative(top, root).replaceAll('\\', '/');
  const paths = (await listFiles(top)).map((path) =>
    prefix ? posix.relative(`/${prefix}`, `/${path}`) : path,
  );
  return [
    ...paths.filter((path) => !path.startsWith('../')),
    ...paths.filter((path) => path.startsWith('../')),
  ];
}

/** The files that a name may mean: from the root, from the top, or by the end of their paths. */
function filesNamed({ root, top = root }: Repository, files: string[], given: string): string[] {
  const name = given.replaceAll('\\', '/');
  const exact = [root, top]
    .map((base) => relative(root, resolve(base, name)).replaceAll('\\', '/'))
    .find((path) => files.includes(path));
  if (exact !== undefined) return [exact];
  return isAbsolute(name) ? [] : files.filter((path) => path.endsWith(`/${name}`));
}

function whyNoFile(name: string, matches: string[], files: string[]): string {
  if (matches.length > 1) return `Several files have that name: ${matches.join(', ')}`;
  const folder = posix.join(name, '/').replace(/^\.\/$/, '');
  const inside = files.filter((path) => path.startsWith(folder));
  const entries = new Set(inside.map((path) => path.slice(folder.length).replace(/\/.*/s, '/')));
  if (entries.size > 0) return `It is a folder, with: ${[...entries].join(', ')}`;
  const nearest = nearestPath(name, files);
  return `There is no such file, or git ignores it.${nearest ? ` The nearest is ${nearest}` : ''}`;
}

/** The lines that a request means, or why there are none. */
function spansIn(source: Source, { from, to, symbol }: Place): Span[] | string {
  const { excerpt, definitions } = source;
  if (symbol !== undefined) {
    const name = tidySymbol(symbol);
    const found = definitions.filter((one) => tailsOf(one.name).includes(name));
    if (found.length > 0) return found.flatMap((span) => inContext(source, span));
    const nearest = nearestSymbol(
      name,
      definitions.map((one) => one.name),
    );
    return `No definition of it was found there.${nearest ? ` The nearest is ${nearest}` : ' Try Search.'}`;
  }
  if (from === undefined) return [excerpt.all];
  if (from > excerpt.lines.length) return `The file ends at line ${excerpt.lines.length}.`;
  if (to === undefined) return inContext(source, spanAround(source, from));
  return to < Math.max(from, 1) ? 'The range ends before it starts.' : [{ firstLine: from, lastLine: to }];
}

interface Place {
  name: string;
  from?: number;
  to?: number;
  symbol?: string;
}

function placeOf(what: string): Place {
  const [, name, from, to] = LINES.exec(what) ?? [];
  if (name) return { name, from: Number(from), to: to === undefined ? undefined : Number(to) };
  const [, file = what, symbol] = SYMBOL.exec(what) ?? [];
  return { name: file, symbol };
}

function tooLong(source: Source, spans: Span[]): string {
  const { firstLine, lastLine } = spans.at(-1) ?? source.excerpt.all;
  const parts = piecesOf(source)
    .filter((piece) => piece.name && piece.firstLine > firstLine && piece.lastLine <= lastLine)
    .map((piece) => `${piece.name} ${piece.firstLine}-${piece.lastLine}`);
  return `Lines ${firstLine}-${lastLine} do not fit. Ask for fewer. ${parts.join(', ')}`.trim();
}

/** In at most about `room` characters. No ignored file is read or searched, and secrets are masked. */
export async function answerRequests(
  repository: Repository,
  requests: Request[],
  room: number,
): Promise<string> {
  if (requests.length === 0) return 'All of that is answered above.';
  const { root, redactor } = repository;
  const files = await filesOf(repository);
  const sources = new Map<string, Source | undefined>();
  let left = room;

  /** Adds to a file's excerpt, or says why not. */
  async function read(what: string): Promise<string> {
    const place = filesNamed(repository, files, what).length > 0 ? { name: what } : placeOf(what);
    const matches = filesNamed(repository, files, place.name);
    const [path] = matches;
    if (path === undefined || matches.length > 1) return whyNoFile(place.name, matches, files);
    const source = sources.get(path) ?? (await openSource(root, path));
    sources.set(path, source);
    if (!source) return 'It cannot be shown: it is a file of secrets, a link, huge or not text.';
    const spans = spansIn(source, place);
    if (typeof spans === 'string') return spans;
    const cost = source.excerpt.costOf(spans);
    if (cost > left) return tooLong(source, spans);
    source.excerpt.add(spans);
    left -= cost;
    return `See ${path} below.${path.startsWith('../') ? ' It is outside the project, so you cannot change it.' : ''}`;
  }

  const served = requests.slice(0, MOST_REQUESTS);
  const answers: string[] = [];
  for (const [at, { verb, what }] of served.entries()) {
    const share = Math.max(left / (served.length - at), 200);
    const answer =
      verb === 'Search'
        ? await search(root, files, what, { room: share, mask: redactor.mask })
        : await fit(await read(what), share, redactor.redact);
    answers.push(`${verb}: ${await redactor.redact(what)}\n${answer}`);
    left -= answer.length + what.length + verb.length;
  }
  const excerpts = [...sources.values()].flatMap((source) => source?.excerpt ?? []);
  return joined([
    '# What you asked for',
    ...answers,
    requests.length > served.length
      ? `Only the first ${MOST_REQUESTS} requests of a reply are answered.`
      : '',
    codeSection(await showExcerpts(excerpts, redactor.mask)),
  ]);
}
