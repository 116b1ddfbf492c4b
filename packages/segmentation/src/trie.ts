import { PairTable } from "@morphgrid/common";

export const ROOT = 0;
export const ABSENT = -1;

/** Numbers all prefixes of some strings, so that a word's substrings are found without cutting it up. */
export class Trie {
  readonly #children = new PairTable();
  size = 1;

  /** The node after `unit`, or ABSENT. */
  next(node: number, unit: number): number {
    return this.#children.get(node, unit);
  }

  /** The node after `unit`, made if need be. */
  grow(node: number, unit: number): number {
    const child = this.#children.get(node, unit);
    if (child !== ABSENT) return child;
    this.#children.add(node, unit, this.size);
    return this.size++;
  }

  /** The node of a string's UTF-16 units, made if need be. */
  add(text: string): number {
    let node = ROOT;
    for (let i = 0; i < text.length; i++) node = this.grow(node, text.charCodeAt(i));
    return node;
  }
}

/** Finds which of some pieces start at a place in a word. */
export class PieceIndex {
  readonly #trie = new Trie();
  readonly #ids: Int32Array;

  constructor(pieces: readonly string[]) {
    const nodes = pieces.map((piece) => this.#trie.add(piece));
    this.#ids = new Int32Array(this.#trie.size).fill(ABSENT);
    for (const [id, node] of nodes.entries()) this.#ids[node] = id;
  }

  /** Visits them from the shortest to the longest, each by its position in the list. */
  match(word: string, start: number, visit: (id: number, end: number) => void): void {
    for (let node = ROOT, at = start; at < word.length; ) {
      node = this.#trie.next(node, word.charCodeAt(at++));
      if (node === ABSENT) return;
      if (this.#ids[node] !== ABSENT) visit(this.#ids[node], at);
    }
  }
}
