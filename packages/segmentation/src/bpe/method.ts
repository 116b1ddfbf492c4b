import { InputError } from "@morphgrid/common";
import { z } from "zod";
import { shortfallOf } from "../facts.ts";
import type { Split } from "../marks.ts";
import { defineMethod } from "../segmenter.ts";
import { BpeApplier } from "./apply.ts";
import { formatCodes, looksLikeCodes, parseCodes, tokenizerOfMerges } from "./codes.ts";
import { glossaryKeeper, glossarySchema } from "./glossaries.ts";
import { learnMerges } from "./learn.ts";
import { rarePieceSplitter } from "./threshold.ts";

export const DEFAULT_MERGES = 2000;
export const dropoutSchema = z
  .number()
  .min(0)
  .max(1)
  .default(0)
  .describe("Chance of skipping a merge in training text");

export const bpe = defineMethod({
  description: "byte-pair encoding, as subword-nmt does it",
  learnSettings: z.object({ merges: z.int().positive().default(DEFAULT_MERGES).describe("Merges to learn") }),
  applySettings: z.object({
    dropout: dropoutSchema,
    vocabularyThreshold: z.int().positive().optional().describe("Undo the merges of pieces seen less often than this"),
    glossaries: z.array(glossarySchema).optional().describe("Regular expressions for what must stay whole"),
  }),
  learn({ counts }, settings) {
    const merges = learnMerges(counts, settings.merges);
    return {
      model: formatCodes(merges),
      facts: { merges: merges.length },
      shortfall: shortfallOf(merges.length, settings.merges, "merges"),
    };
  },
  reader: {
    recognises: ([first = ""]) => looksLikeCodes(first),
    load(lines, { dropout, vocabularyThreshold, glossaries = [] }, { name, pieceCounts }) {
      if (vocabularyThreshold && !pieceCounts) {
        throw new InputError('A vocabulary threshold needs --vocabulary FILE. "segment vocabulary" writes one.');
      }
      const codes = parseCodes(lines, name);
      const applier = new BpeApplier(codes);
      const splitRare = pieceCounts && rarePieceSplitter(codes.merges, pieceCounts, vocabularyThreshold ?? 0);
      const keep = glossaries.length > 0 ? glossaryKeeper(glossaries) : undefined;
      const splitWith = (word: string, random?: () => number): string[] => {
        if (!keep && !splitRare) return applier.split(word, dropout, random);
        const split: Split = (part) => {
          const pieces = applier.split(part, dropout, random);
          return splitRare?.(pieces) ?? pieces;
        };
        return keep ? keep(word, split) : split(word);
      };
      return {
        split: (word) => splitWith(word),
        sample: dropout > 0 ? splitWith : undefined,
        dropout,
        asTokenizer: keep || splitRare || codes.separateEnd ? undefined : () => tokenizerOfMerges(codes.merges),
      };
    },
  },
});
