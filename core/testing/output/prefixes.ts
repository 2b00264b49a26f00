/** `web:test: ` from Turborepo, `packages/web test: ` from pnpm, `web: ` from Nx and Lerna, `[web] ` and `web-1 | `. */
const PREFIX = String.raw`(?:[@\w][\w@./:-]*:|[@\w][\w@./-]* [\w:-]+:|\[[\w@./:-]+\]|[\w.-]+ +\|)`;
const PREFIXED = new RegExp(`^(${PREFIX})(?: |$)`);
/** Much else looks like a prefix, so one counts only once a task or a runner has started behind it. */
const STARTS =
  /^(?:cache (?:miss|hit|bypass)|> \S+@\S* \S|> nx run | ?RUN +v\d|=+ test session starts|TAP version \d|bun test v\d|(?:PASS|FAIL) \S+\.[cm]?[jt]sx?\b)/;
const PNPM_STARTS = /^([@\w][\w@./-]* [\w:-]+)\$ /;
const MOST_TASKS = 500;

/** Tells apart the tasks whose output a monorepo's tool has interleaved, each behind a prefix of its own. */
export function prefixReader(): (line: string) => { task: string; text: string } {
  const known = new Set<string>();
  return (line) => {
    const [whole = '', prefix] = PREFIXED.exec(line) ?? [];
    const text = line.slice(whole.length);
    const announced = line.includes('$ ') && PNPM_STARTS.exec(line)?.[1];
    const started = announced ? `${announced}:` : prefix && !known.has(prefix) && STARTS.test(text) && prefix;
    if (started && known.size < MOST_TASKS) known.add(started);
    if (!prefix || !known.has(prefix)) return { task: '', text: line };
    return { task: prefix.replace(/^\[|(?:[:\]]| +\|)$/g, ''), text };
  };
}
