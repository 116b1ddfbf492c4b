import { z } from "zod";
import { defineMethod } from "../segmenter.ts";
import { BpeApplier } from "./apply.ts";
import { formatCodes, looksLikeCodes, parseCodes } from "./codes.ts";
import { learnMerges } from "./learn.ts";

export const bpe = defineMethod({
  description: "byte-pair encoding, as subword-nmt does it",
  learnSettings: z.object({ merges: z.int().positive().default(2000).describe("Merges to learn") }),
  applySettings: z.object({
    dropout: z.number().min(0).max(1).default(0).describe("Chance of skipping a merge in training text"),
  }),
  learn(counts, settings) {
    const merges = learnMerges(counts, settings.merges);
    const [reached, asked] = [merges.length, settings.merges].map((count) => count.toLocaleString("en"));
    return {
      model: formatCodes(merges),
      facts: { merges: merges.length },
      shortfall: merges.length < settings.merges ? `only ${reached} of ${asked} merges` : undefined,
    };
  },
  recognises: looksLikeCodes,
  load(lines, { dropout }, name) {
    const applier = new BpeApplier(parseCodes(lines, name));
    return {
      split: (word) => applier.split(word),
      sample: dropout > 0 ? (word, random) => applier.split(word, dropout, random) : undefined,
    };
  },
});
