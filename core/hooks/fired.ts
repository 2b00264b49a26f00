// When each hook last fired is the time of an empty file.
import { mkdirSync, writeFileSync } from 'node:fs';
import { statIfThere } from '../disk';
import type { Moment } from '../agents/agent';
import { hooksFolder } from '../track/hook-state';

export function noteFiring(top: string, agent: string, moment: Moment): void {
  mkdirSync(hooksFolder(top, 'fired'), { recursive: true, mode: 0o700 });
  writeFileSync(hooksFolder(top, 'fired', `${agent}-${moment}`), '', { mode: 0o600 });
}

export function lastFiring(top: string, agent: string, moment: Moment): string | undefined {
  return statIfThere(hooksFolder(top, 'fired', `${agent}-${moment}`))?.mtime.toISOString();
}
