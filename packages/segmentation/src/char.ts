import { z } from "zod";
import { tokenizerOfMerges } from "./bpe/codes.ts";
import { defineMethod } from "./segmenter.ts";

const HEADER = "#morphgrid char 1";

export const char = defineMethod({
  description: "single characters",
  learnSettings: z.object({}),
  applySettings: z.object({}),
  learn: () => ({ model: `${HEADER}\n`, facts: {} }),
  reader: {
    recognises: ([first]) => first === HEADER,
    load: () => ({ split: (word) => [...word], asTokenizer: () => tokenizerOfMerges([]) }),
  },
});
