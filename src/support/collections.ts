/** A set from a space-separated list, which keeps long vocabularies readable. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** `flatMap` that also drops `undefined`, for code that runs at every event: V8's own is several times slower. */
export function gather<Item, Result>(
  items: readonly Item[],
  pick: (item: Item, index: number) => Result | readonly Result[] | undefined,
): Result[] {
  const gathered: Result[] = [];
  for (let index = 0; index < items.length; index++) {
    const picked = pick(items[index] as Item, index);
    if (Array.isArray(picked)) for (let at = 0; at < picked.length; at++) gathered.push(picked[at]);
    else if (picked !== undefined) gathered.push(picked as Result);
  }
  return gathered;
}

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

/** Computes once for each object, for as long as that object lives. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/** Computes when first asked, and never again. */
export function once<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** How many items of a sorted list come before the first for which `isBefore` is false. */
export function countBefore<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Orders by code unit, so that every machine sorts alike whatever its locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

/** A tie goes to the value that sorts last, whatever the order of the list. */
export function commonest(values: string[]): string | undefined {
  return [...groupBy(values, (value) => value)].sort(
    (a, b) => b[1].length - a[1].length || compareText(b[0], a[0]),
  )[0]?.[0];
}
