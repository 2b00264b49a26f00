// The package's public interface.
export { Fault } from './faults';
export { type Decision, decide } from './gates/decide';
export { type Catalogue, type FileDiagnostic, getGate, loadCatalogue, signalsOf } from './spec/catalogue';
export type { Gate, Guard, Op, Signal, Track } from './spec/kinds';
export type { Action, SignalValue, Signals, Stage, Truth } from './spec/words';
