import { add, testFile } from './loop';

export const writes = (...expressions) => expressions.map((one) => ({ write: { 'add.js': add(one) } }));
export const wholeRuns = (run) => run.of('tests').filter(({ selected }) => !selected).length;
export const SLOW = testFile('add', {
  slow: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3500);',
});
