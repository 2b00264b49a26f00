import { createHash, generateKeyPairSync } from 'node:crypto';

const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Random-looking characters, the same on every run. */
export function noise(length, alphabet = ALPHANUMERIC) {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

/** Strings shaped like credentials, built here so that none is committed. */
export const FAKE = {
  github: `ghp_${noise(36)}`,
  aws: `AKIA${noise(16, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')}`,
  openai: `sk-proj-${noise(74)}T3BlbkFJ${noise(74)}`,
  anthropic: `sk-ant-api03-${noise(93)}AA`,
  slack: `xoxb-${noise(12, '123456789')}-${noise(13, '123456789')}-${noise(24)}`,
  stripe: `sk_live_${noise(24)}`,
  google: `AIza${noise(35)}`,
  gitlab: `glpat-${noise(20)}`,
  npm: `npm_${noise(36)}`,
};

export function privateKey(kind = 'ec', encoding = {}) {
  const { privateKey: key } = generateKeyPairSync(kind, { namedCurve: 'P-256', modulusLength: 1024 });
  return key.export({ format: 'pem', type: 'pkcs8', ...encoding });
}
