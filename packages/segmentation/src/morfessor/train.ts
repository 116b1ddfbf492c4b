import { IntList, Symbols, seededRandom, shuffle, sum } from "@morphgrid/common";
import type { GoldWords } from "../evaluation/gold.ts";
import type { WordCounts } from "../segmenter.ts";
import { inParts } from "../words.ts";
import { Cost, MISSING_MORPH } from "./cost.ts";
import { leaves, type Node, SplitTrees } from "./trees.ts";

/** Training ends when an epoch saves less than this for each word token. */
const MIN_GAIN = 0.005;
const LONGEST_PART = 100;

export interface MorfessorOptions {
  /** α. A larger one splits less. */
  corpusWeight?: number;
  annotations?: GoldWords;
  /** β. By default the annotated words together weigh as much as the corpus. */
  annotationWeight?: number;
  seed?: number;
}

export interface SegmentedWord {
  count: number;
  morphs: string[];
}

export interface TrainedMorfessor {
  words: SegmentedWord[];
  cost: number;
  epochs: number;
}

/** Morphs never span a hyphen. */
function forcedParts(word: string): string[] {
  const parts = word.includes("-") ? word.split(/(-)/).filter(Boolean) : [word];
  return word.length > LONGEST_PART ? parts.flatMap((part) => inParts(part, LONGEST_PART)) : parts;
}

/** Writes texts one after another as letter numbers, and remembers where each is. */
class Spellings {
  readonly alphabet = new Symbols();
  readonly letters = new IntList();

  add(text: string): [start: number, end: number] {
    const start = this.letters.length;
    for (const letter of text) this.letters.push(this.alphabet.id(letter));
    return [start, this.letters.length];
  }

  text({ start, end }: Node): string {
    let text = "";
    for (let at = start; at < end; at++) text += this.alphabet.texts[this.letters.get(at)];
    return text;
  }
}

interface AnnotatedWord {
  count: number;
  alternatives: Node[][];
}

/** Counts the morphs of each annotated word's cheapest alternative. */
function chooseAnnotations(words: readonly AnnotatedWord[], cost: Cost, weight?: number): void {
  const morphs = new Set(words.flatMap(({ alternatives }) => alternatives.flat()));
  const countOf = (node: Node): number => (node.left ? 0 : node.count);
  const price = (alternative: readonly Node[]): number =>
    sum(alternative.map((node) => (countOf(node) > 0 ? Math.log(cost.tokens / node.count) : -MISSING_MORPH)));
  for (const morph of morphs) morph.annotated = 0;
  for (const { count, alternatives } of words) {
    for (const morph of alternatives.reduce((best, other) => (price(other) < price(best) ? other : best))) {
      morph.annotated += count;
    }
  }
  cost.annotate(
    words.length,
    Array.from(morphs, (node) => ({ ...node, count: countOf(node) })),
    weight,
  );
}

/** Morfessor Baseline's batch training. `counts` are the words' weights, already dampened. */
export function trainMorfessor(
  counts: WordCounts,
  { corpusWeight = 1, annotations = new Map(), annotationWeight, seed = 1 }: MorfessorOptions = {},
): TrainedMorfessor {
  const weights = new Map(counts);
  for (const word of annotations.keys()) if (!weights.has(word)) weights.set(word, 1);
  const spellings = new Spellings();
  const wordRanges = Array.from(weights.keys(), (word) => forcedParts(word).map((part) => spellings.add(part)));
  const annotatedRanges = Array.from(annotations.values(), (alternatives) =>
    alternatives.map((morphs) => morphs.flatMap(forcedParts).map((morph) => spellings.add(morph))),
  );

  const cost = new Cost(spellings.letters.view(), spellings.alphabet.texts.length, corpusWeight);
  const trees = new SplitTrees(spellings.letters.view(), cost);
  const nodesAt = (ranges: [number, number][]): Node[] => ranges.map(([start, end]) => trees.node(start, end));
  const words = Array.from(weights.values(), (count, i) => ({ count, parts: nodesAt(wordRanges[i]) }));
  const annotated = Array.from(annotations.keys(), (word, i) => ({
    count: weights.get(word) as number,
    alternatives: annotatedRanges[i].map(nodesAt),
  }));
  for (const { count, parts } of words) {
    cost.words += count;
    for (const part of parts) trees.change(part, count);
  }

  const random = seededRandom(seed);
  const order = [...words];
  let [epochs, lastCost] = [0, Infinity];
  for (; ; epochs++) {
    if (annotated.length > 0) chooseAnnotations(annotated, cost, annotationWeight);
    if (epochs >= 2 && !(cost.total() < lastCost - MIN_GAIN * cost.words)) break;
    lastCost = cost.total();
    for (const { parts } of shuffle(order, random)) for (const part of parts) trees.optimise(part);
  }
  return {
    words: words.map(({ count, parts }) => ({
      count,
      morphs: parts.flatMap(leaves).map((node) => spellings.text(node)),
    })),
    cost: cost.total(),
    epochs,
  };
}
