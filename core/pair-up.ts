import { groupBy } from './group-by';

/** Gives each old item the first free new item with the same key, trying one kind of key after another. */
export function pairUp<Item>(old: Item[], now: Item[], keys: ((item: Item) => string)[]): Map<Item, Item> {
  const pairs = new Map<Item, Item>();
  for (const keyOf of keys) {
    const taken = new Set(pairs.values());
    const free = groupBy(now.filter((item) => !taken.has(item)).reverse(), keyOf);
    for (const item of old) {
      const partner = pairs.has(item) ? undefined : free.get(keyOf(item))?.pop();
      if (partner) pairs.set(item, partner);
    }
  }
  return pairs;
}
