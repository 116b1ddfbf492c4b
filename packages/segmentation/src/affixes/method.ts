import { foldCase, mapValues, seededRandom } from "@morphgrid/common";
import { z } from "zod";
import { formatCounts, formatSections, Sections } from "../sections.ts";
import { defineMethod } from "../segmenter.ts";
import { byFrequency, cutAt, cutsOf, inParts, recount, tally } from "../words.ts";
import { AffixSampler } from "./gibbs.ts";
import { AffixModel, CLASSES, LONGEST_MORPH, type Morphs } from "./model.ts";
import { affixSplitter } from "./split.ts";

const HEADER = "#morphgrid affixes 1";
const alpha = z.number().min(1e-6).max(1000);

const modelSettings = z.object({
  language: z.string().default("und").describe("The language's code, for lowercasing"),
  affixAlpha: alpha.default(1e-5).describe("The Dirichlet prior of affixes. A smaller one gives fewer"),
  stemAlpha: alpha.default(1e-4).describe("The Dirichlet prior of stems"),
  minStem: z.int().min(1).max(10).default(1).describe("The fewest characters in a stem"),
});
const savedSettings = modelSettings.extend({ substrings: z.int().min(0) });

export const affixes = defineMethod({
  description: "prefixes, one stem and suffixes, learnt without supervision",
  learnSettings: modelSettings.extend({
    sweeps: z.int().positive().default(1000).describe("Passes of Gibbs sampling"),
    maxWords: z.int().positive().default(200_000).describe("Learn from this many word types, the most frequent"),
    seed: z.int().min(0).default(1).describe("For the sampling"),
  }),
  applySettings: z.object({
    splitAffixes: z.boolean().optional().describe("Cut affixes that share a part, as ali and wali share li"),
  }),
  learn({ counts }, settings) {
    const types = recount(counts, (word) => inParts(foldCase(word, settings.language), LONGEST_MORPH));
    const words = byFrequency(types)
      .slice(0, settings.maxWords)
      .map(([word]) => word);
    const sampler = new AffixSampler(words, settings, seededRandom(settings.seed));
    for (let sweep = 0; sweep < settings.sweeps; sweep++) sampler.sweep();
    const analyses = words.map((_, i) => sampler.morphsOf(i));
    const found = {
      prefixes: tally(analyses.flatMap(({ prefixes }) => prefixes)),
      stems: tally(analyses.map(({ stem }) => stem)),
      suffixes: tally(analyses.flatMap(({ suffixes }) => suffixes)),
    };
    const saved = savedSettings.parse({ ...settings, substrings: sampler.distinct });
    return {
      model: formatSections(
        HEADER,
        saved,
        mapValues(found, (morphs) => formatCounts(byFrequency(morphs))),
      ),
      facts: mapValues(found, ({ size }) => size),
    };
  },
  reader: {
    recognises: ([first]) => first === HEADER,
    load(lines, { splitAffixes }, { name }) {
      const file = new Sections(lines, name);
      const saved = file.settings(savedSettings);
      const [prefixes, stems, suffixes] = CLASSES.map((title) => file.counts(title));
      const model = new AffixModel({ prefixes, stems, suffixes, substrings: saved.substrings }, saved);
      const [splitPrefix, splitSuffix] = [affixSplitter(prefixes, "prefixes"), affixSplitter(suffixes, "suffixes")];
      function analyse(word: string): Morphs {
        const morphs = model.analyse(foldCase(word, saved.language));
        if (!splitAffixes) return morphs;
        return {
          ...morphs,
          prefixes: morphs.prefixes.flatMap(splitPrefix),
          suffixes: morphs.suffixes.flatMap(splitSuffix),
        };
      }
      return {
        prefixes: (word) => analyse(word).prefixes.length,
        split(word) {
          const morphs = analyse(word);
          return cutAt(word, cutsOf([...morphs.prefixes, morphs.stem, ...morphs.suffixes]));
        },
      };
    },
  },
});
