// One `git cat-file` that stays open between questions. Starting git costs more than most answers do.
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { outcomeOf, startGit } from './command';

/** Git is let go after this long without a question, and started again for the next. */
const IDLE_MS = 1000;
const NEWLINE = 0x0a;

/** Undefined for an object that git does not have. */
type Found = { size: number; bytes?: Buffer } | undefined;

interface Question {
  count: number;
  largest: number;
  answers: Found[];
  resolve(answers: Found[]): void;
  reject(error: unknown): void;
}

export class CatFile {
  private git?: ChildProcess;
  private idle?: NodeJS.Timeout;
  private readonly questions: Question[] = [];
  private unread: Buffer[] = [];
  /** How many more bytes the next answer needs, at least. */
  private lacking = 0;
  /** How many bytes are still to come of an object that was too large. */
  private unwanted = 0;

  constructor(private readonly cwd: string) {}

  /** `names` are hashes, or revisions such as `HASH^{tree}`. Past `largest`, only an object's size is given. */
  ask(names: string[], largest = Infinity): Promise<Found[]> {
    if (names.length === 0) return Promise.resolve([]);
    return new Promise((resolve, reject) => {
      this.questions.push({ count: names.length, largest, answers: [], resolve, reject });
      this.git ??= this.start();
      this.git.stdin?.write(`${names.join('\n')}\n`);
      this.setBusy(true);
    });
  }

  private start(): ChildProcess {
    const git = startGit(['cat-file', '--batch=%(objectsize)'], { cwd: this.cwd, input: '' });
    git.stdout?.on('data', (chunk: Buffer) => git === this.git && this.receive(chunk));
    outcomeOf(git, 'cat-file').catch((error: unknown) => {
      if (git !== this.git) return;
      this.forget();
      for (const question of this.questions.splice(0)) question.reject(error);
    });
    return git;
  }

  private forget(): void {
    [this.git, this.unread, this.lacking, this.unwanted] = [undefined, [], 0, 0];
  }

  /** An idle git does not keep this process alive. */
  private setBusy(busy: boolean): void {
    const { git } = this;
    for (const handle of [git, git?.stdout, git?.stderr] as (Socket | undefined)[])
      handle?.[busy ? 'ref' : 'unref']();
    clearTimeout(this.idle);
    if (busy) return;
    this.idle = setTimeout(() => {
      this.forget();
      git?.stdin?.end();
    }, IDLE_MS).unref();
  }

  /** An answer is a line with the size, and then the content and a line break. Any other line says `missing`. */
  private receive(chunk: Buffer): void {
    const wanted = chunk.subarray(this.unwanted);
    this.unwanted -= chunk.length - wanted.length;
    this.unread.push(wanted);
    if ((this.lacking -= wanted.length) > 0) return;
    const data = Buffer.concat(this.unread);
    let at = 0;
    for (let question = this.questions[0]; question; question = this.questions[0]) {
      const start = data.indexOf(NEWLINE, at) + 1;
      const size = Number(data.toString('latin1', at, start));
      const end = size >= 0 ? start + size + 1 : start;
      const isKept = size <= question.largest;
      this.lacking = start === 0 ? 1 : isKept ? end - data.length : 0;
      if (this.lacking > 0) break;
      question.answers.push(
        size >= 0 ? { size, bytes: isKept ? data.subarray(start, end - 1) : undefined } : undefined,
      );
      if (question.answers.length === question.count) this.questions.shift()?.resolve(question.answers);
      at = end;
    }
    if (at > data.length) this.unwanted = at - data.length;
    this.unread = [data.subarray(at)];
    if (this.questions.length === 0) this.setBusy(false);
  }
}
