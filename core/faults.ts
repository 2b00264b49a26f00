/** Wrong use or a broken environment (exit code 2). The message says what to do about it. */
export class Fault extends Error {
  override name = 'Fault';
}

/** A request that was understood and turned down, with nothing changed (exit code 1). */
export class Refusal extends Error {
  override name = 'Refusal';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
