import { resolve } from 'node:path';

const DIST = resolve(process.env.GATEHOUSE_DIST ?? 'dist');

export const CLI = resolve(DIST, 'gatehouse.js');
export const SERVER = resolve(DIST, 'server.js');
/** A test command for small Node projects, quicker than `node --test`. */
export const RUN_TESTS = `node "${resolve('test/support/run-tests.cjs')}"`;
