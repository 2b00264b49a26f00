import { resolve } from 'node:path';

const DIST = resolve(process.env.GATEHOUSE_DIST ?? 'dist');

export const CLI = resolve(DIST, 'gatehouse.js');
export const SERVER = resolve(DIST, 'server.js');
