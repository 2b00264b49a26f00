/** Windows allows a command line 8,191 characters. */
const LONGEST = 6000;
const onWindows = process.platform === 'win32';
const UNPASSABLE = onWindows ? /[\0"%!\r\n]|\\$/ : /\0/;

/** Gets values to a shell command as arguments. Each is put in a variable, so the shell never reads it as code. */
export function asArguments() {
  const variables: Record<string, string> = {};
  return {
    /** To be added to the command's environment. */
    variables,
    /** The word that stands for this value. */
    pass: (value: string): string => {
      const name = `GATEHOUSE_ARGUMENT_${Object.keys(variables).length}`;
      variables[name] = value;
      return onWindows ? `"%${name}%"` : `"$${name}"`;
    },
    arePassable: (): boolean => {
      const values = Object.values(variables);
      return values.join(' ').length <= LONGEST && !values.some((value) => UNPASSABLE.test(value));
    },
  };
}
