// An error loses its class between processes, and the editor shows each class differently.
import { Fault, Refusal, messageOf } from '../../core/faults';

const CLASSES = { Refusal, Fault, Error };

interface Packed {
  kind: keyof typeof CLASSES;
  message: string;
  stack?: string;
}

export function packError(error: unknown): Packed {
  const kind = error instanceof Refusal ? 'Refusal' : error instanceof Fault ? 'Fault' : 'Error';
  return { kind, message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

export function unpackError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  const { kind, message, stack } = thrown as Packed;
  return Object.assign(new CLASSES[kind](message), { stack });
}
