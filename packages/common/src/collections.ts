export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: ArrayLike<number> & Iterable<number>): number {
  return sum(values) / values.length;
}

/** Of nothing, 0. */
export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

/** Groups in order of first appearance. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function mapValues<K extends string, V, W>(record: Record<K, V>, change: (value: V, key: K) => W): Record<K, W> {
  const entries = Object.entries(record) as [K, V][];
  return Object.fromEntries(entries.map(([key, value]) => [key, change(value, key)])) as Record<K, W>;
}

/** Gathers a stream's batches into ones that have just reached a size. */
export async function* regroup<T>(
  batches: AsyncIterable<readonly T[]>,
  sizeOf: (item: T) => number,
  wanted: number,
): AsyncGenerator<T[]> {
  let [group, size]: [T[], number] = [[], 0];
  for await (const batch of batches) {
    for (const item of batch) {
      group.push(item);
      size += sizeOf(item);
      if (size < wanted) continue;
      yield group;
      [group, size] = [[], 0];
    }
  }
  if (group.length > 0) yield group;
}
