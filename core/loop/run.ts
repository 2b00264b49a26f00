import { changeBetween, diffOf, listOf, type Change } from '../change/change';
import { createCog } from '../cogs/create';
import { withoutKeys } from '../cogs/keys';
import type { CallContext, Cog } from '../cogs/types';
import { Fault } from '../faults';
import type { GitSetup } from '../guards/git-setup';
import type { Task } from '../plan/schema';
import type { Brief } from '../prompt/repair';
import type { Redactors } from '../secrets/redact';
import type { TestRun } from '../testing/types';
import type { EventBody } from '../track/events';
import { readKept } from '../track/kept';
import type { Recorder } from '../track/recorder';
import type { Workspace } from '../workspace/types';
import type { RunHost } from './host';
import type { RunInputs } from './inputs';
import { costLimit, deadline, MINUTE_MS } from './limits';
import type { Marks } from './marks';
import { advance, type Attempt, type Progress } from './progress';
import { Halt } from './steps';
import { RunTree } from './tree';

/** What a run needs later that is too bulky for its events. */
interface Memory {
  baseline: TestRun;
  /** The tests of the next attempt's starting state, and of the change that passed. */
  stepTests: TestRun;
  passingTests: TestRun;
  tasks: Task[];
  briefing: Pick<Brief, 'feedback' | 'tried'>;
  /** Git's hooks and config as they were, for as long as code that is not ours runs. */
  gitSetup: GitSetup;
}

export interface RunParts extends Redactors {
  id: string;
  inputs: RunInputs;
  host: RunHost;
  workspace: Workspace;
  recorder: Recorder;
}

/** A run while a process works on it: what every phase needs. */
export class Run {
  readonly id: string;
  readonly inputs: RunInputs;
  readonly host: RunHost;
  readonly workspace: Workspace;
  readonly recorder: Recorder;
  readonly redact: Redactors['redact'];
  readonly hideCredentials: Redactors['hideCredentials'];
  readonly tree: RunTree;
  readonly cogs: Cog[];
  readonly signal: AbortSignal;
  /** The environment of the tests and Guards: no key is in it. */
  readonly env: NodeJS.ProcessEnv;
  private readonly memory: Partial<Memory> = {};

  constructor(
    parts: RunParts,
    readonly progress: Progress,
    marks: Marks,
  ) {
    ({ id: this.id, inputs: this.inputs, host: this.host } = parts);
    ({ workspace: this.workspace, recorder: this.recorder } = parts);
    ({ redact: this.redact, hideCredentials: this.hideCredentials } = parts);
    const { root, settings } = this.inputs;
    const options = {
      root,
      host: this.host,
      outageMs: settings.limits.outage_minutes * MINUTE_MS,
      env: process.env,
    };
    this.cogs = settings.cogs.map((cog) => createCog(cog, options));
    this.env = withoutKeys(process.env, settings.cogs);
    this.signal = AbortSignal.any([this.host.signal, deadline(progress, settings.limits)]);
    this.tree = new RunTree(this.workspace, this.id, (event) => this.emit(event), marks);
  }

  /** Records an event, and gives it as it may be shown: with its time, and without secrets. */
  async emit<Body extends EventBody>(body: Body): Promise<Body & { at: string }> {
    const shown = await this.recorder.emit(body);
    advance(this.progress, { ...body, at: shown.at });
    this.host.onEvent(shown);
    return shown as Body & { at: string };
  }

  async notice(level: 'info' | 'warning', message: string): Promise<void> {
    await this.emit({ type: 'notice', level, message });
  }

  recall<Name extends keyof Memory>(name: Name): Memory[Name] | undefined {
    if (!(name in this.memory)) this.memory[name] = readKept(this.inputs.root, this.id, name);
    return this.memory[name];
  }

  /** Something that an earlier phase must have remembered. */
  known<Name extends keyof Memory>(name: Name): Memory[Name] {
    return this.recall(name) ?? this.missing(name);
  }

  async remember<Name extends keyof Memory>(name: Name, value: Memory[Name] | undefined): Promise<void> {
    this.memory[name] = value;
    await this.recorder.keep(name, value);
  }

  get attempt(): Attempt {
    return this.progress.attempt ?? this.missing('attempt');
  }

  /** The planned task of the latest attempt. */
  get task(): Task | undefined {
    return this.recall('tasks')?.find(({ id }) => id === this.attempt.task);
  }

  /** The Cog with this id, or the last and strongest. */
  cog(id?: string): Cog {
    return (
      (id === undefined ? this.cogs.at(-1) : this.cogs.find((cog) => cog.id === id)) ??
      this.missing(`Cog ${id}`)
    );
  }

  /** The Cog whose turn it is. */
  get currentCog(): Cog {
    return this.cog(this.progress.cog ?? this.cogs[0]?.id);
  }

  private missing(what: string): never {
    throw new Fault(
      `The record of run ${this.id} has no ${what}. End it with \`gatehouse review ${this.id} stop\`.`,
    );
  }

  /** Records every call that a Cog makes with this context. */
  calls(attempt?: number, beforeRetry?: () => Promise<void>): CallContext {
    return {
      signal: this.signal,
      onCall: async ({ truncationChecked, costUsd, prompt, text, ...call }) => {
        await this.emit({
          type: 'reply',
          ...call,
          attempt,
          truncation_checked: truncationChecked,
          cost_usd: costUsd,
          prompt: await this.recorder.attach('prompt', `${prompt.system}\n\n${prompt.user}`),
          text: await this.recorder.attach('reply', text),
        });
      },
      onBackoff: async ({ cog, until, reason }) => {
        await this.emit({ type: 'backoff', cog, attempt, until: until.toISOString(), reason });
      },
      beforeRetry: async () => {
        const limit = costLimit(this.progress, this.inputs.settings.limits);
        if (limit) throw new Halt(limit);
        await beforeRetry?.();
      },
    };
  }

  change(from: string, to: string): Promise<Change> {
    return changeBetween(this.workspace, { from, to }, '');
  }

  /** The same, as an event holds it. */
  async recordChange(from: string, to: string) {
    const change = await this.change(from, to);
    const [files, diff] = [listOf(change), diffOf(change)];
    return { files, diff: files.length > 0 ? await this.recorder.attach('diff', diff) : undefined };
  }
}
