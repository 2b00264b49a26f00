// CMake declares tests among the rules of the build, which are free to change.
import { posix } from 'node:path';
import { isTestFile } from '../../testing/paths';

interface Command {
  name: string;
  words: string[];
  /** The `if` and `function` commands that it is inside. */
  conditions: Command[];
}

const TOKEN = /#\[(=*)\[[^]*?\]\1\]|#.*|"(?:[^"\\]|\\[^])*"|[()]|[^\s()"#]+/g;
/** Such as `add_test`, `gtest_discover_tests` or a project's own macro. */
const FOR_TESTS = /test/;
/** These choose the tests by their lists of words, which may grow. */
const LISTS = /^(?:set|list|foreach|option|if|include|add_subdirectory)$/;
const SETS_PROPERTIES = /^(?:set_tests_properties |set_property TEST )/;
const HARMLESS_PROPERTIES = /^(?:(?:TIMEOUT|LABELS|COST|PROCESSORS|RUN_SERIAL|RESOURCE_LOCK) \S+ ?)+$/;
const ACTS_ON_ALL =
  /CTEST_CUSTOM_|TEST_INCLUDE_FILE|TEST_LAUNCHER|_EMULATOR|NDEBUG(?<!-UNDEBUG|_RELEASE .*)|^return\b/;

export const isCMake = (path: string) => /(?:^|\/)CMakeLists\.txt$|\.cmake$/.test(path);

function commandsIn(text: string): Command[] {
  const commands: Command[] = [];
  let depth = 0;
  let conditions: Command[] = [];
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    else if (token.startsWith('#')) continue;
    else if (depth > 0) commands.at(-1)?.words.push(token.replace(/^"|"$/g, ''));
    else {
      const command = { name: token.toLowerCase(), words: [], conditions };
      commands.push(command);
      if (/^(?:if|function)$/.test(command.name)) conditions = [...conditions, command];
      if (/^end(?:if|function)$/.test(command.name)) conditions = conditions.slice(0, -1);
    }
  }
  return commands;
}

const textOf = ({ name, words }: Command) => [name, ...words].join(' ');

const endsFunction = ({ name, conditions }: Command) =>
  name === 'return' && conditions.some((outer) => outer.name === 'function');

export const declaresTests = (text: string) => commandsIn(text).some(({ name }) => FOR_TESTS.test(name));

/** What a command says about the tests, in parts. A change that loses a part weakens them. */
function partsOf(command: Command): string[] {
  const { name, words, conditions } = command;
  if (FOR_TESTS.test(name) || SETS_PROPERTIES.test(textOf(command)))
    return [[...conditions, command].map(textOf).join()];
  if (LISTS.test(name) && /test/i.test(words.join(' ')))
    // The second word of an `option` is its description.
    return words
      .filter((_, at) => name !== 'option' || at !== 1)
      .map((word) => `${name} ${words[0]} ${word}`);
  return words.filter((word) => /\.\w+$/.test(word) && isTestFile(word)).map((word) => posix.basename(word));
}

/** Whether a test is lost or declared otherwise, or a new command may change the result of one that was there. */
export function weakensCTest(before: string, after: string): boolean {
  const [old, now] = [commandsIn(before), commandsIn(after)];
  const kept = new Set(now.flatMap(partsOf));
  if (old.flatMap(partsOf).some((part) => !kept.has(part))) return true;

  const known = new Set(old.map(textOf));
  const added = now.filter((command) => !known.has(textOf(command)) && !endsFunction(command));
  const newTests = added
    .filter(({ name }) => name === 'add_test')
    .map(({ words }) => words[words[0] === 'NAME' ? 1 : 0]);
  return added.map(textOf).some((text) => {
    if (!SETS_PROPERTIES.test(text)) return ACTS_ON_ALL.test(text) && declaresTests(before);
    const [tests = '', properties = ''] = text.replace(SETS_PROPERTIES, '').split(/ PROPERT(?:Y|IES) /);
    return !HARMLESS_PROPERTIES.test(properties) && tests.split(' ').some((test) => !newTests.includes(test));
  });
}
