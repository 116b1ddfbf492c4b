/**
 * For each order up to `maxOrder`, how many of the hypothesis's n-grams the references have, each
 * counted at most as often as one reference has it.
 *
 * An n-gram is numbered by its (n-1)-gram's number and its last token, so no strings are built,
 * and one that no reference has is never extended.
 */
export function matchNgrams(
  hypothesis: readonly string[],
  references: readonly (readonly string[])[],
  maxOrder: number,
): number[] {
  const vocabulary = new Map<string, number>();
  const referenceTokens = references.map((tokens) => tokens.map((token) => numberOf(vocabulary, token)));
  const tokens = hypothesis.map((token) => vocabulary.get(token) ?? -1);
  const referenceGrams = referenceTokens.map((row) => row.map(() => 0));
  const grams = tokens.map(() => 0);
  const matches: number[] = [];
  for (let last = 0; last < maxOrder; last++) {
    const numbers = new Map<number, number>();
    const allowed: number[] = [];
    for (const [r, row] of referenceGrams.entries()) {
      const counts = new Int32Array(numbers.size + row.length);
      for (let i = 0; i + last < row.length; i++) {
        row[i] = numberOf(numbers, row[i] * vocabulary.size + referenceTokens[r][i + last]);
        allowed[row[i]] = Math.max(allowed[row[i]] ?? 0, ++counts[row[i]]);
      }
    }
    let matched = 0;
    for (let i = 0; i + last < grams.length; i++) {
      const known = grams[i] >= 0 && tokens[i + last] >= 0;
      grams[i] = known ? (numbers.get(grams[i] * vocabulary.size + tokens[i + last]) ?? -1) : -1;
      if (grams[i] >= 0 && allowed[grams[i]]-- > 0) matched++;
    }
    matches.push(matched);
  }
  return matches;
}

function numberOf<K>(numbers: Map<K, number>, key: K): number {
  let number = numbers.get(key);
  if (number === undefined) {
    number = numbers.size;
    numbers.set(key, number);
  }
  return number;
}

export function countNgrams(length: number, order: number): number {
  return Math.max(0, length - order + 1);
}
