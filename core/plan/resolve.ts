import { folded } from '../places';
import { languageOf } from '../symbols/languages';
import { nearestPath, nearestSymbol, ownerOf } from '../symbols/nearest-name';
import { type Lookup, type SymbolIndex, tailsOf } from '../symbols/symbol-index';
import type { Located } from './locate';
import type { NewSymbol, SymbolReference, Task } from './schema';

/** Finding a suggestion searches the whole project, so past this many problems they go without. */
const MAX_SUGGESTIONS = 200;

const symbolKey = ({ file, name }: SymbolReference) => `${file}\0${name}`;
const didYouMean = (name: string | undefined) => (name === undefined ? '' : ` Did you mean \`${name}\`?`);

export function uncheckedWarning(file: string, reason: string): string {
  return `The symbol check did not run for ${file}: ${reason}.`;
}

/** The third check: everything that a plan names exists, or is created in time. */
export class Resolver {
  readonly problems = new Set<string>();
  readonly warnings = new Set<string>();
  /** The first task to create each file and symbol. */
  private readonly creators = new Map<string, Task>();
  /** The same for symbols, also under their shorter names. */
  private readonly symbolCreators = new Map<string, Task>();
  /** The names that tasks create, by file. */
  private readonly promised = new Map<string, string[]>();
  /** The new files, by the name that a case-blind system would know them by. */
  private readonly newFiles = new Map<string, string>();

  constructor(
    private readonly tasks: Task[],
    private readonly earlier: Map<Task, Set<Task>>,
    private readonly locate: (path: string) => Located,
    private readonly index: SymbolIndex,
  ) {
    for (const task of tasks.toReversed()) {
      for (const file of task.creates.files) {
        this.creators.set(file, task);
        this.newFiles.set(folded(file), file);
      }
      for (const { file, name } of task.creates.symbols) {
        this.creators.set(symbolKey({ file, name }), task);
        if (!this.promised.get(file)?.push(name)) this.promised.set(file, [name]);
        // In a new file, a member's class is new too.
        const isOwnerNew = task.creates.files.includes(file) && !languageOf(file)?.language.membersApart;
        for (const tail of [name, ...(isOwnerNew ? [ownerOf(name)] : [])].flatMap(tailsOf))
          this.symbolCreators.set(symbolKey({ file, name: tail }), task);
      }
    }
  }

  async check(task: Task): Promise<void> {
    const ids = this.tasks.map(({ id }) => id);
    for (const id of task.depends_on.filter((wanted) => !ids.includes(wanted))) {
      const others = ids.filter((other) => other !== task.id);
      const nearest = this.maySuggest() ? nearestSymbol(id, others) : undefined;
      this.report(task, `it depends on \`${id}\`, which is no task.${didYouMean(nearest)}`);
    }
    for (const file of task.creates.files) this.checkNewFile(task, file);
    for (const file of task.files) await this.checkFile(task, file);
    for (const symbol of task.creates.symbols) await this.checkNewSymbol(task, symbol);
    for (const symbol of task.symbols) await this.checkSymbol(task, symbol);
  }

  private report(task: Task, problem: string): void {
    this.problems.add(`Task ${task.id}: ${problem}${/[.?]$/.test(problem) ? '' : '.'}`);
  }

  private promisedIn(file: string): string[] {
    return this.promised.get(file) ?? [];
  }

  private maySuggest(): boolean {
    return this.problems.size < MAX_SUGGESTIONS;
  }

  private sees(task: Task, creator: Task | undefined): boolean {
    return creator !== undefined && (creator === task || this.earlier.get(task)?.has(creator) === true);
  }

  private checkNewFile(task: Task, file: string): void {
    const located = this.locate(file);
    const creator = this.creators.get(file);
    const clash = file
      .split('/')
      .map((_, at, parts) => this.newFiles.get(folded(parts.slice(0, at + 1).join('/'))))
      .find((other) => other !== undefined && other !== file);
    const refuse = (why: string) => this.report(task, `it creates \`${file}\`, ${why}`);
    if (located.kind === 'flawed') refuse(`but the path ${located.flaw}`);
    else if (located.kind === 'file') refuse('which exists. List it under `files`.');
    else if (creator !== task) refuse(`and so does task ${creator?.id}.`);
    else if (clash !== undefined) refuse(`which cannot exist beside \`${clash}\`.`);
  }

  /** Reports a file that will not be there for the task. `missing` is returned for one that will be created. */
  private async checkFile(task: Task, file: string): Promise<Located | undefined> {
    const located = this.locate(file);
    const creator = this.creators.get(file);
    if (located.kind === 'flawed') this.report(task, `the path \`${file}\` ${located.flaw}`);
    else if (located.kind === 'file' || this.sees(task, creator)) return located;
    else if (creator)
      this.report(task, `\`${file}\` is created by task ${creator.id}, which it does not depend on.`);
    else {
      const known = this.maySuggest() ? [...this.newFiles.values(), ...(await this.index.files())] : [];
      const isPromised = task.creates.symbols.some((symbol) => symbol.file === file);
      const advice =
        didYouMean(nearestPath(file, known)) +
        (isPromised ? ' If it is new, list it under `creates.files`.' : '');
      this.report(task, `the file \`${file}\` does not exist, and no task creates it.${advice}`);
    }
    return undefined;
  }

  private async lookUp(located: Located, name: string): Promise<Lookup> {
    if (located.kind !== 'file') return { kind: 'absent' };
    const found = await this.index.lookUp(located.path, name);
    if (found.kind === 'unknown') this.warnings.add(uncheckedWarning(located.path, found.reason));
    return found;
  }

  private async checkNewSymbol(task: Task, symbol: NewSymbol): Promise<void> {
    const { file, name } = symbol;
    const located = await this.checkFile(task, file);
    if (!located) return;
    const found = await this.lookUp(located, name);
    const creator = this.creators.get(symbolKey(symbol));
    const existing = found.kind === 'defined' ? found.as : [];
    // A `Cart.total` that exists, or that another task creates, must not pass for this new `total`.
    const besides = [...existing, ...this.promisedIn(file).filter((other) => other.endsWith(`.${name}`))];
    if (besides.length > 0) symbol.besides = besides;
    if (existing.includes(name)) {
      this.report(task, `it creates \`${name}\`, which ${file} already defines. List it under \`symbols\`.`);
    } else if (creator !== task) {
      this.report(task, `it creates \`${name}\` in ${file}, and so does task ${creator?.id}.`);
    } else if (located.kind === 'file' && (await this.index.lacksOwner(located.path, name))) {
      await this.checkSymbol(task, { file, name: ownerOf(name) });
    }
  }

  private async checkSymbol(task: Task, symbol: SymbolReference): Promise<void> {
    const { file, name } = symbol;
    const located = await this.checkFile(task, file);
    if (!located) return;
    if (this.sees(task, this.creators.get(symbolKey(symbol)))) return;
    if ((await this.lookUp(located, name)).kind !== 'absent') return;
    const creator = this.symbolCreators.get(symbolKey(symbol));
    if (this.sees(task, creator)) return;
    const problem = creator
      ? `\`${name}\` in ${file} is created by task ${creator.id}, which it does not depend on.`
      : `${file} does not define \`${name}\`, and no task creates it there.${didYouMean(await this.nearestTo(symbol, located))}`;
    this.report(task, problem);
  }

  private async nearestTo({ file, name }: SymbolReference, located: Located): Promise<string | undefined> {
    if (!this.maySuggest()) return undefined;
    const defined = located.kind === 'file' ? await this.index.shareableNames(located.path) : [];
    const others = this.promisedIn(file).filter((other) => ownerOf(other) !== name);
    return nearestSymbol(name, [...defined, ...others]);
  }
}
