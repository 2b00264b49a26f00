import { posix } from 'node:path';
import type { Language } from './language';
import { go } from './languages/go';
import { java } from './languages/java';
import { javascript } from './languages/javascript';
import { python } from './languages/python';
import { rust } from './languages/rust';

const LANGUAGES = [javascript, python, go, rust, java];

export function languageOf(path: string): { language: Language; grammar: string } | undefined {
  const extension = posix.extname(path);
  for (const language of LANGUAGES) {
    const grammar = language.grammars[extension];
    if (grammar !== undefined) return { language, grammar };
  }
  return undefined;
}
