// Which commits an agent may have made without their having passed the Gates.
import type { GitObjects } from '../gating/git-objects';
import type { Workspace } from '../workspace/types';
import { SILENCE_MS, allTurns, isHeld, isUnfinished, lastActive, type Turn } from './conversation';

const MOST_LOGGED = 10_000;
/** The entries of a reflog that make a commit. The others move to one. */
const MAKES =
  /^(commit|cherry-pick|revert|am)\b|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|^[^:]*: Merge made/;

interface Commit {
  hash: string;
  parents: string[];
  /** In whole seconds, as git keeps times. */
  time: number;
  emails: string[];
}

/** Git keeps whole seconds. */
export const isSince = (seconds: number | string, time: string) =>
  Number(seconds) * 1000 + 999 >= Date.parse(time);

/** Parents come before their children. */
async function commitsIn(objects: GitObjects, ...range: string[]): Promise<Commit[]> {
  const rows = await objects.log(['%H', '%P', '%ct', '%ae', '%ce'], '--topo-order', '--reverse', ...range);
  return rows.map(([hash = '', parents = '', time, ...emails]) => ({
    hash,
    parents: parents.split(' ').filter(Boolean),
    time: Number(time),
    emails,
  }));
}

/** Who works in this repository, and when each commit was made in it, whatever date it bears. */
async function reflogOf(objects: GitObjects, refs = '--all') {
  const options = ['--walk-reflogs', refs, '--date=unix', `--max-count=${MOST_LOGGED}`];
  const rows = await objects.log(['%H', '%gd', '%ge', '%gs'], ...options);
  const [made, latest] = [new Map<string, number>(), new Map<string, number>()];
  const now = Date.now() / 1000;
  for (const [hash = '', entry = '', , action = ''] of rows.toReversed()) {
    const [ref = '', seconds] = entry.split(/@\{|\}/);
    const time = Number(seconds);
    // An entry bears the date that its commit was given. One that is out of order may be from just now.
    const isTrue = time >= (latest.get(ref) ?? 0) && time <= now;
    if (isTrue) latest.set(ref, time);
    if (MAKES.test(action)) made.set(hash, Math.max(made.get(hash) ?? 0, isTrue ? time : now));
  }
  return { emails: new Set(rows.map(([, , email]) => email)), made };
}

/** The commits that the logs of these refs show to be made since this time. */
export async function madeSince(objects: GitObjects, time: string, refs: string): Promise<Set<string>> {
  const { made } = await reflogOf(objects, refs);
  return new Set([...made].flatMap(([hash, seconds]) => (isSince(seconds, time) ? hash : [])));
}

/** From when to when each turn lasted, and until when its work stood in the files without having passed. */
async function periodsOf(workspace: Workspace, own: Turn) {
  const kept = new Map((await workspace.list()).map((checkpoint) => [checkpoint.id, checkpoint]));
  const turns = allTurns(workspace.root).map(({ turn }) => turn);
  return turns.map((turn, at) => {
    const { state, settled, point = '', confirmed = '' } = turn;
    const isOwn = turn.began === own.began;
    const to = isOwn ? Infinity : lastActive(turn) + (isUnfinished(turn) ? SILENCE_MS : 0);
    const isAccepted = !isOwn && (state === 'passed' || state === 'unchanged' || settled === 'approved');
    const closed = isHeld(turn) && !kept.get(point)?.takenBack ? Infinity : to;
    const mended = settled === 'mended' && kept.get(confirmed)?.created;
    return {
      from: Date.parse(turn.began),
      to,
      doubtedUntil: isAccepted ? 0 : mended ? Date.parse(mended) : closed,
      left: [turn.end, turns[at + 1]?.start].filter((id = '') => kept.has(id)) as string[],
    };
  });
}

/** `known` is the commit that the turn stood on. */
export async function provenanceFor(workspace: Workspace, objects: GitObjects, turn: Turn, known: string) {
  const [reflog, periods, local] = await Promise.all([
    reflogOf(objects),
    periodsOf(workspace, turn),
    objects.log(['%H'], 'HEAD', `^${known}`, '--not', '--remotes'),
  ]);
  // A teammate's commit comes through a remote. One from a clone nearby may bear any name.
  const unpublished = new Set(local.flat());

  /** The turns during which it was made, here or by the same person elsewhere. `slack` allows for whole seconds. */
  function makersOf({ hash, time, emails }: Commit, slack = 999) {
    const isOurs =
      unpublished.has(hash) || reflog.emails.size === 0 || emails.some((email) => reflog.emails.has(email));
    const [dated, logged] = [isOurs ? time * 1000 : NaN, (reflog.made.get(hash) ?? NaN) * 1000];
    return periods.filter(
      ({ from, to }) => (dated >= from && dated <= to) || (logged + slack >= from && logged <= to),
    );
  }

  /** Whether a turn that passed ended on this commit, with the files as the commit has them. */
  async function hasPassed(commit: Commit): Promise<boolean> {
    const passed = makersOf(commit).filter(({ from: began }) =>
      periods.every(({ from, doubtedUntil }) => from > began || doubtedUntil < began),
    );
    for (const id of passed.flatMap(({ left }) => left)) {
      if ((await workspace.head(id)).commit !== commit.hash) continue;
      const files = await objects.differences('diff-tree', ['-r', known, commit.hash]);
      for (const { path, after } of files)
        if ((await workspace.version(id, path))?.hash !== after?.hash) return false;
      return true;
    }
    return false;
  }

  return {
    /** Whether a commit from before `known` holds no such work. */
    async isSound(hash: string): Promise<boolean> {
      const [commit] = await commitsIn(objects, '--max-count=1', hash);
      return !!commit && (makersOf(commit, 0).length === 0 || hasPassed(commit));
    },
    /** The commits up to `head` that hold such work, and the latest `tips` that do not, the first parent's first. */
    async upTo(head: string) {
      const tips = new Map<string, string[]>();
      for (const commit of await commitsIn(objects, head, `^${known}`)) {
        const { hash, parents } = commit;
        const isSuspect = makersOf(commit).length > 0 || parents.some((parent) => tips.has(parent));
        if (isSuspect && !(await hasPassed(commit)))
          tips.set(hash, [...new Set(parents.flatMap((parent) => tips.get(parent) ?? parent))]);
      }
      return { commits: [...tips.keys()], tips: tips.get(head) ?? [head] };
    },
  };
}
