// Whether a shell command only reads, as far as its text tells.
import { stepsOf, type Step } from './steps';

const READS = [
  /^(cat|head|tail|nl|ls|wc|grep|rg|diff|stat|find|pwd|cd|echo|printf|which|sleep|true)( |$)/,
  /^git (-C \S+ )?(status|diff|log|show|grep|blame|ls-files|rev-parse|branch --show-current)( |$)/,
  /^sed -n [\d,$]+p( [^- ]\S*)*$/,
];
const OPTION_TO_WRITE = / -(delete|exec|ok|fprint|fls|-output|-pre)/;

export const reads = (text: string) =>
  READS.some((pattern) => pattern.test(text)) && !OPTION_TO_WRITE.test(text);

export function onlyReads(command: string): boolean {
  const hasCommandWithin = /`|\$\(/.test(command.replace(/("[^"]*")|'[^']*'/g, '$1'));
  const isReading = ({ words, outputs }: Step) => outputs.length === 0 && reads(words.join(' '));
  return !hasCommandWithin && stepsOf(command).every(isReading);
}

/** The words that may name where a command writes: all but those that name what it only reads or copies. */
export function placesIn(command: string): string[] {
  return (onlyReads(command) ? [] : stepsOf(command)).flatMap(({ words, outputs }) => {
    const text = words.join(' ');
    const places = /^(cp|ln) /.test(text) ? words.slice(-1) : reads(text) && words[0] !== 'cd' ? [] : words;
    return [...places, ...outputs.map(({ word }) => word)];
  });
}
