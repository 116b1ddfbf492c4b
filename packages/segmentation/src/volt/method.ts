import { z } from "zod";
import { formatCodes } from "../bpe/codes.ts";
import { learnMerges } from "../bpe/learn.ts";
import { bpe } from "../bpe/method.ts";
import { shortfallOf } from "../facts.ts";
import { defineMethod } from "../segmenter.ts";
import { paperSearch } from "./paper.ts";
import { programSearch } from "./program.ts";

const MAX_SIZES = 500;

function sizesBelow(limit: number, step: number): number {
  return Math.ceil(limit / step) - 1;
}

export const volt = defineMethod({
  description: "byte-pair encoding whose number of merges VOLT chooses",
  learnSettings: z.object({
    variant: z.enum(["program", "paper"]).default("program").describe("Follow VOLT's program, or its paper"),
    step: z.int().positive().default(400).describe("Try every multiple of this many merges"),
    maxMerges: z.int().positive().default(10_000).describe("Try sizes below this"),
    candidates: z.int().positive().default(30_000).describe("Merges to learn first, from which frequencies come"),
  }),
  applySettings: bpe.applySettings,
  faultIn({ step, maxMerges }) {
    const sizes = sizesBelow(maxMerges, step);
    if (sizes >= 2 && sizes <= MAX_SIZES) return undefined;
    return `compares 2 to ${MAX_SIZES} sizes, but a step of ${step} gives ${sizes} below ${maxMerges}.`;
  },
  learn({ counts }, { variant, step, maxMerges, candidates }) {
    const all = learnMerges(counts, Math.max(candidates, maxMerges));
    const search = (variant === "program" ? programSearch : paperSearch)(counts, all);
    const points = Array.from({ length: sizesBelow(maxMerges, step) }, (_, i) => search.measure((i + 1) * step));
    const curve = points.map((point, i) => ({
      size: (i + 1) * step,
      ...point,
      gain: i > 0 ? search.gain(point, points[i - 1]) : null,
    }));
    const { size } = curve.slice(1).reduce((best, point) => (Number(point.gain) > Number(best.gain) ? point : best));
    const merges = search.mergesFor(size);
    return {
      model: formatCodes(merges),
      facts: { size, merges: merges.length, curve },
      shortfall: shortfallOf(all.length, size, "merges"),
    };
  },
});
