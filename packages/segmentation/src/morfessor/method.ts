import { InputError } from "@morphgrid/common";
import { z } from "zod";
import { type GoldWords, readGold } from "../evaluation/gold.ts";
import { defineMethod, type WordCounts } from "../segmenter.ts";
import { formatSegmentations, looksLikeSegmentations, parseSegmentations } from "./file.ts";
import { countMorphs, MorphLexicon } from "./lexicon.ts";
import { trainMorfessor } from "./train.ts";

const DAMPENINGS = {
  ones: (): number => 1,
  log: (count: number): number => Math.round(Math.log2(count + 1)),
  none: (count: number): number => count,
};

export function dampen(counts: WordCounts, dampening: keyof typeof DAMPENINGS): WordCounts {
  return new Map(Array.from(counts, ([word, count]) => [word, DAMPENINGS[dampening](count)]));
}

async function readAnnotations(path: string): Promise<GoldWords> {
  const { words, unspelt, firstLine } = await readGold(path);
  const faulty = unspelt.find((line) => line > firstLine);
  if (faulty) throw new InputError(`${path}:${faulty}: these morphs do not spell the word before them.`);
  return words;
}

export const morfessor = defineMethod({
  description: "Morfessor Baseline: the morphs that describe the words most briefly",
  learnSettings: z.object({
    corpusWeight: z.number().positive().max(1000).default(1).describe("A larger weight splits less"),
    dampening: z
      .enum(["ones", "log", "none"])
      .default("ones")
      .describe("Count a word once, by its logarithm, or fully"),
    annotations: z.string().optional().describe("A file of segmented words, for semi-supervised training"),
    annotationWeight: z.number().positive().max(1e9).optional().describe("By default they weigh as much as the corpus"),
    seed: z.int().min(0).default(1).describe("For the order of the words"),
  }),
  applySettings: z.object({
    smoothing: z.number().min(0).max(1e6).default(0).describe("Above 0, Morfessor may keep an unknown morph whole"),
  }),
  files: { annotations: 'It should have lines such as "evler ev ler".' },
  async learn({ counts }, { dampening, annotations, ...options }) {
    const { words, cost, epochs } = trainMorfessor(dampen(counts, dampening), {
      ...options,
      annotations: annotations === undefined ? undefined : await readAnnotations(annotations),
    });
    return { model: formatSegmentations(words), facts: { morphs: countMorphs(words).morphs.size, cost, epochs } };
  },
  reader: {
    recognises: looksLikeSegmentations,
    load(lines, { smoothing }, { name }) {
      const lexicon = new MorphLexicon(countMorphs(parseSegmentations(lines, name)), smoothing);
      return { split: (word) => lexicon.split(word) };
    },
  },
});
