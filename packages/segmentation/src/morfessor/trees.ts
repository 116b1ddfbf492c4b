import { ABSENT, ROOT, Trie } from "../trie.ts";
import type { Cost, Morph } from "./cost.ts";

/** A substring, shared by all words that use it. It is a morph unless it is split in two. */
export interface Node extends Morph {
  left: Node | undefined;
  right: Node | undefined;
}

/** Costs that differ by less are a tie, whatever the rounding. */
const TIE = 1e-7;

function newNode(start: number, end: number): Node {
  return { start, end, count: 0, annotated: 0, left: undefined, right: undefined };
}

/** Finds nodes by reading their letters in one direction, so that one walk finds all prefixes, or all suffixes. */
class NodeIndex {
  readonly #trie = new Trie();
  readonly #nodes: (Node | undefined)[] = [undefined];

  constructor(
    private readonly text: Int32Array,
    private readonly direction: 1 | -1,
  ) {}

  /** The node with the same letters, which is this one if there was none. */
  intern(node: Node): Node {
    let place = ROOT;
    const first = this.direction > 0 ? node.start : node.end - 1;
    for (let i = 0; i < node.end - node.start; i++)
      place = this.#trie.grow(place, this.text[first + i * this.direction]);
    while (this.#nodes.length < this.#trie.size) this.#nodes.push(undefined);
    this.#nodes[place] ??= node;
    return this.#nodes[place] as Node;
  }

  /** Sets `found[n]` to the node of this one's first, or last, n letters. */
  findParts({ start, end }: Node, found: (Node | undefined)[]): void {
    const first = this.direction > 0 ? start : end - 1;
    for (let n = 1, place = ROOT; n < end - start; n++) {
      if (place !== ABSENT) place = this.#trie.next(place, this.text[first + (n - 1) * this.direction]);
      found[n] = place === ABSENT ? undefined : this.#nodes[place];
    }
  }
}

/** The binary splits of all words, and Morfessor's recursive search for better ones. */
export class SplitTrees {
  readonly #forward: NodeIndex;
  readonly #backward: NodeIndex;
  readonly #prefixes: (Node | undefined)[] = [undefined];
  readonly #suffixes: (Node | undefined)[] = [undefined];
  /** Stand-ins for substrings that are only being tried. */
  readonly #trialPrefix = newNode(0, 0);
  readonly #trialSuffix = newNode(0, 0);

  constructor(
    private readonly text: Int32Array,
    private readonly cost: Cost,
  ) {
    this.#forward = new NodeIndex(text, 1);
    this.#backward = new NodeIndex(text, -1);
  }

  node(start: number, end: number): Node {
    const fresh = newNode(start, end);
    const node = this.#forward.intern(fresh);
    return node === fresh ? this.#backward.intern(node) : node;
  }

  /** Changes the count of a node and all below it. A node that falls out of use forgets its split. */
  change(node: Node, by: number): void {
    const { left, right } = node;
    if (left === undefined || right === undefined) {
      this.cost.change(node, by);
      return;
    }
    node.count += by;
    if (node.count === 0) node.left = node.right = undefined;
    this.change(left, by);
    this.change(right, by);
  }

  /** Gives a node the cheapest split, or none, then does the same for its two parts. */
  optimise(node: Node): void {
    const { start, end, count } = node;
    if (end - start === 1) return;
    this.change(node, -count);
    const at = this.#bestSplit(node, count);
    if (at > 0) [node.left, node.right] = [this.node(start, start + at), this.node(start + at, end)];
    this.change(node, count);
    const { left, right } = node;
    if (left) this.optimise(left);
    if (right && right !== left) this.optimise(right);
  }

  /** The length of the first part, or 0 for no split. Ties go to the latest split. */
  #bestSplit(node: Node, count: number): number {
    const { start, end } = node;
    this.change(node, count);
    let [best, lowest] = [0, this.cost.total()];
    this.change(node, -count);
    this.#forward.findParts(node, this.#prefixes);
    this.#backward.findParts(node, this.#suffixes);
    this.#trialPrefix.start = start;
    this.#trialSuffix.end = end;
    for (let at = 1; at < end - start; at++) {
      this.#trialPrefix.end = this.#trialSuffix.start = start + at;
      const prefix = this.#prefixes[at] ?? this.#trialPrefix;
      const suffix = this.#isDouble(node, at) ? prefix : (this.#suffixes[end - start - at] ?? this.#trialSuffix);
      this.change(prefix, count);
      this.change(suffix, count);
      const cost = this.cost.total();
      this.change(prefix, -count);
      this.change(suffix, -count);
      if (cost > lowest + TIE) continue;
      best = at;
      lowest = cost;
    }
    return best;
  }

  #isDouble({ start, end }: Node, at: number): boolean {
    if (2 * at !== end - start) return false;
    for (let i = start; i < start + at; i++) if (this.text[i] !== this.text[i + at]) return false;
    return true;
  }
}

export function leaves(node: Node): Node[] {
  return node.left && node.right ? [...leaves(node.left), ...leaves(node.right)] : [node];
}
