export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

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
