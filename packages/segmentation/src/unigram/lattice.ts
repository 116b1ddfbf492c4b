import type { Random } from "@morphgrid/common";
import type { PieceIndex } from "../trie.ts";
import { nextCharacter } from "../words.ts";

/** The piece of an edge over a character that the vocabulary lacks. */
export const UNKNOWN = -1;

export interface Edge {
  start: number;
  end: number;
  piece: number;
}

/** All ways to spell a text with the pieces of a vocabulary. */
export interface Lattice {
  length: number;
  /** In order of their starts. */
  edges: Edge[];
}

export function latticeOf(text: string, index: PieceIndex): Lattice {
  const edges: Edge[] = [];
  let start = 0;
  const add = (piece: number, end: number): void => void edges.push({ start, end, piece });
  while (start < text.length) {
    const [first, next] = [edges.length, nextCharacter(text, start)];
    index.match(text, start, add);
    if (edges[first]?.end !== next) add(UNKNOWN, next);
    start = next;
  }
  return { length: text.length, edges };
}

function trace(length: number, arrivals: readonly Edge[]): Edge[] {
  const path: Edge[] = [];
  for (let at = length; at > 0; at = arrivals[at].start) path.push(arrivals[at]);
  return path.reverse();
}

/** The path with the highest sum of scores. Of equal ones, that with the longer last piece. */
export function bestPath({ length, edges }: Lattice, scoreOf: (piece: number) => number): Edge[] {
  const scores = new Array<number>(length + 1).fill(0);
  const arrivals = new Array<Edge>(length + 1);
  for (const edge of edges) {
    const score = scores[edge.start] + scoreOf(edge.piece);
    if (arrivals[edge.end] !== undefined && score <= scores[edge.end]) continue;
    scores[edge.end] = score;
    arrivals[edge.end] = edge;
  }
  return trace(length, arrivals);
}

/** A path drawn in proportion to the exponential of its score. Each place draws the edge by which it is reached. */
export function randomPath({ length, edges }: Lattice, scoreOf: (piece: number) => number, random: Random): Edge[] {
  const totals = new Array<number>(length + 1).fill(-Infinity);
  const arrivals = new Array<Edge>(length + 1);
  totals[0] = 0;
  for (const edge of edges) {
    const [score, earlier] = [totals[edge.start] + scoreOf(edge.piece), totals[edge.end]];
    totals[edge.end] = Math.max(score, earlier) + Math.log1p(Math.exp(-Math.abs(score - earlier)));
    if (random() < Math.exp(score - totals[edge.end])) arrivals[edge.end] = edge;
  }
  return trace(length, arrivals);
}

/** Training lattices are this short and their chances this large, so that plain products cannot underflow. */
export const LONGEST_TRAINING_TEXT = 32;
const MIN_CHANCE = 1e-9;
const forward = new Float64Array(2 * LONGEST_TRAINING_TEXT + 2);
const backward = new Float64Array(forward.length);

/** Visits each edge's piece with the chance that a path takes that edge. Returns the sum over all paths. */
export function posteriors(
  { length, edges }: Lattice,
  chances: Float64Array,
  visit: (piece: number, posterior: number) => void,
): number {
  forward.fill(0, 0, length + 1)[0] = 1;
  backward.fill(0, 0, length + 1)[length] = 1;
  for (const { start, end, piece } of edges) forward[end] += forward[start] * Math.max(chances[piece], MIN_CHANCE);
  const total = forward[length];
  for (let i = edges.length - 1; i >= 0; i--) {
    const { start, end, piece } = edges[i];
    const onward = Math.max(chances[piece], MIN_CHANCE) * backward[end];
    backward[start] += onward;
    visit(piece, (forward[start] * onward) / total);
  }
  return total;
}
