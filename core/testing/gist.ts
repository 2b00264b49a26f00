/** pytest and Chai state both values in their first line, unless they shorten them. */
const STATES_BOTH = /^(?![^\n]*(\.\.\.|…|\{ Object|\[ Array))[^\n]*\b(assert .+ == |expected .+ to )[^\n]+/;

/** An assertion for one line of text: without a diff that only repeats its values. */
export function gistOf(assertion: string): string {
  const [first] = STATES_BOTH.exec(assertion) ?? [];
  return first && /^\s*[-+] \S/.test(assertion.slice(first.length)) ? first : assertion;
}
