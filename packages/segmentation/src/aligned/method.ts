import { InputError, seededRandom } from "@morphgrid/common";
import { z } from "zod";
import { defineMethod, type SentencePair } from "../segmenter.ts";
import { describePieces, unigram } from "../unigram/method.ts";
import { trainAligned } from "./train.ts";

/** The work for a pair is the product of its lengths. */
const MAX_CHARACTERS = 1000;

function isUsable(words: readonly string[]): boolean {
  return words.length > 0 && words.join(" ").length <= MAX_CHARACTERS;
}

/** An even sample, drawn in one pass. */
async function samplePairs(batches: AsyncIterable<SentencePair[]> | [], size: number): Promise<SentencePair[]> {
  const random = seededRandom(1);
  const sample: SentencePair[] = [];
  let seen = 0;
  for await (const batch of batches) {
    for (const pair of batch) {
      if (!pair.every(isUsable)) continue;
      const place = ++seen <= size ? seen - 1 : Math.floor(random() * seen);
      // The copy lets go of the chunk of the file that the words were cut from.
      if (place < size) sample[place] = structuredClone(pair);
    }
  }
  return sample;
}

export const aligned = defineMethod({
  description: "pieces learnt together with their alignment to the words of translations",
  learnSettings: unigram.learnSettings.extend({
    maxPairs: z.int().positive().default(50_000).describe("Learn from a sample of this many sentence pairs"),
  }),
  applySettings: unigram.applySettings,
  reads: "pairs",
  async learn({ counts, pairs }, { pieces, maxPairs }) {
    const sample = await samplePairs(pairs?.() ?? [], maxPairs);
    if (sample.length === 0) {
      throw new InputError("The aligned method needs sentences of at most 1,000 characters, with their translations.");
    }
    return describePieces(trainAligned(counts, sample, pieces), pieces);
  },
});
