import { fingerprint, type Random, seededRandom, sum } from "@morphgrid/common";
import { type Analysis, NOTHING } from "./analysis.ts";
import type { AnnotatedSentence } from "./sources/annotated.ts";
import { TAG_LAYERS, type TagType } from "./tag-types.ts";

const UNTAGGED: Analysis = { lemma: NOTHING, upos: NOTHING, feats: NOTHING };

export interface TagCoderData {
  type: TagType;
  noise: number;
  /** For each layer, the tags of the training text with their counts. */
  layers: [tag: string, count: number][][];
}

/** Turns analyses into numbers, counted through all layers. Each layer's first stands for a tag that training lacked. */
export class TagCoder {
  readonly #layers: { first: number; positions: Map<string, number>; counts: number[]; total: number }[];
  /** What each number stands for. */
  readonly labels: string[] = [];

  constructor(readonly data: TagCoderData) {
    this.#layers = data.layers.map((tags) => {
      const first = this.labels.length;
      for (const label of ["?", ...tags.map(([tag]) => tag)]) this.labels.push(label);
      const counts = [0, ...tags.map(([, count]) => count)];
      return { first, positions: new Map(tags.map(([tag], i) => [tag, i + 1])), counts, total: sum(counts) };
    });
  }

  static async learn(batches: AsyncIterable<AnnotatedSentence[]>, type: TagType, noise: number): Promise<TagCoder> {
    const layers = TAG_LAYERS[type].map((read) => ({ read, counts: new Map<string, number>() }));
    for await (const sentences of batches) {
      for (const { words, analyses } of sentences) {
        for (const { read, counts } of layers) {
          for (const tag of words.map((_, i) => read(analyses?.[i] ?? UNTAGGED)))
            counts.set(tag, (counts.get(tag) ?? 0) + 1);
        }
      }
    }
    // The commonest first, so that drawing a wrong tag seldom goes far down the list.
    return new TagCoder({ type, noise, layers: layers.map(({ counts }) => [...counts].sort((a, b) => b[1] - a[1])) });
  }

  get sizes(): number[] {
    return this.#layers.map(({ counts }) => counts.length);
  }

  /** For each layer, one number a word. Noise follows from the sentence, as a real tagger's errors do. */
  encode({ words, analyses }: AnnotatedSentence): number[][] {
    const { type, noise } = this.data;
    const random = noise > 0 ? seededRandom(fingerprint(words.join(" "))) : undefined;
    return this.#layers.map(({ first, positions, counts, total }, layer) =>
      words.map((_, i) => {
        const right = positions.get(TAG_LAYERS[type][layer](analyses?.[i] ?? UNTAGGED)) ?? 0;
        return first + (random && random() < noise ? drawOther(counts, total, right, random) : right);
      }),
    );
  }
}

/** Any position but one, in proportion to its count. */
function drawOther(counts: readonly number[], total: number, excluded: number, random: Random): number {
  let left = random() * (total - counts[excluded]);
  for (const [position, count] of counts.entries()) {
    if (position !== excluded) left -= count;
    if (left < 0) return position;
  }
  return excluded;
}
