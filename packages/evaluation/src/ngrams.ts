/**
 * A trie of the references' n-grams in an open-addressed table, which is kept between calls. A node is its slot,
 * and holds its parent, its token, how often one reference has it at most, and how often the latest one does.
 */
const FIELDS = 4;
const [PARENT, TOKEN, ALLOWED, COUNT] = [0, 1, 2, 3];
const [FREE, ROOT] = [0, -1];
let table = new Int32Array(0);
let mask = 0;

function clearTable(nodes: number): void {
  mask = (4 << (31 - Math.clz32(nodes + 1))) - 1;
  // Slot 0 stays unused, so that a parent of 0 can mean a free slot.
  if (table.length < (mask + 2) * FIELDS) table = new Int32Array((mask + 2) * FIELDS);
  else table.fill(0, 0, (mask + 2) * FIELDS);
}

/** The child's node, or the free one where it belongs. */
function findChild(parent: number, token: number): number {
  for (let slot = (Math.imul(parent, 0x9e3779b1) + Math.imul(token, 0x85ebca6b)) >>> 7; ; slot++) {
    const node = ((slot & mask) + 1) * FIELDS;
    if (table[node + PARENT] === FREE || (table[node + PARENT] === parent && table[node + TOKEN] === token))
      return node;
  }
}

function addReference(tokens: readonly number[], maxOrder: number): void {
  for (let start = 0; start < tokens.length; start++) {
    const end = Math.min(tokens.length, start + maxOrder);
    for (let at = start, parent = ROOT; at < end; at++) {
      const node = findChild(parent, tokens[at]);
      table[node + PARENT] = parent;
      table[node + TOKEN] = tokens[at];
      table[node + ALLOWED] = Math.max(table[node + ALLOWED], ++table[node + COUNT]);
      parent = node;
    }
  }
}

/**
 * For each order up to `maxOrder`, how many of the hypothesis's n-grams the references have, each
 * counted at most as often as one reference has it.
 */
export function matchNgrams(
  hypothesis: readonly number[],
  references: readonly (readonly number[])[],
  maxOrder: number,
): number[] {
  clearTable(maxOrder * references.reduce((total, { length }) => total + length, 0));
  for (const [i, tokens] of references.entries()) {
    if (i > 0) for (let slot = 1; slot <= mask + 1; slot++) table[slot * FIELDS + COUNT] = 0;
    addReference(tokens, maxOrder);
  }
  const matches: number[] = new Array(maxOrder).fill(0);
  for (let start = 0; start < hypothesis.length; start++) {
    const end = Math.min(hypothesis.length, start + maxOrder);
    for (let at = start, node = ROOT; at < end; at++) {
      node = findChild(node, hypothesis[at]);
      if (table[node + PARENT] === FREE) break;
      if (table[node + ALLOWED]-- > 0) matches[at - start]++;
    }
  }
  return matches;
}

/** The sentences with a number for each distinct word. */
export function numberWords(sentences: readonly (readonly string[])[]): number[][] {
  const numbers = new Map<string, number>();
  return sentences.map((words) =>
    words.map((word) => {
      const number = numbers.get(word) ?? numbers.size;
      if (number === numbers.size) numbers.set(word, number);
      return number;
    }),
  );
}

export function countNgrams(length: number, order: number): number {
  return Math.max(0, length - order + 1);
}
