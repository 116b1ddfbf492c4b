import { joinLines } from "@morphgrid/common";
import { z } from "zod";
import { defineMethod } from "./segmenter.ts";
import { byFrequency } from "./words.ts";

const HEADER = "#morphgrid word 1";

export const word = defineMethod({
  description: "whole words, with rare ones unknown to the translator",
  learnSettings: z.object({
    vocabulary: z.int().positive().default(30_000).describe("Keep at most this many words, the most frequent"),
    minCount: z.int().positive().default(2).describe("Keep only words seen this often"),
  }),
  applySettings: z.object({}),
  learn({ counts }, { vocabulary, minCount }) {
    const words = byFrequency(counts)
      .filter(([, count]) => count >= minCount)
      .slice(0, vocabulary)
      .map(([text]) => text);
    return { model: joinLines([HEADER, ...words]), facts: { words: words.length } };
  },
  reader: {
    recognises: ([first]) => first === HEADER,
    load(lines) {
      const known = new Set(lines.slice(1));
      return { split: (text) => [text], knows: (text) => known.has(text) };
    },
  },
});
