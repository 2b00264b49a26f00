import type { MeaningRule, ReadingRule, Rule } from '../rule';
import * as meaning from './meaning/all';
import * as reading from './reading/all';

const byCode = (a: Rule, b: Rule) => (a.code < b.code ? -1 : 1);

export const READING_RULES = Object.values<ReadingRule>(reading).sort(byCode);
export const MEANING_RULES = Object.values<MeaningRule>(meaning).sort(byCode);
