import { sum } from "@morphgrid/common";
import { type Analysis, featuresOf, partOfSpeech } from "@morphgrid/tagging";
import { z } from "zod";

/** An ending as its affixes, each with one capital for every feature that it expresses: `ára:TM mos:PN`. */
const ending = z
  .string()
  .regex(/^[^\s:]+:[A-Z]+( [^\s:]+:[A-Z]+)*$/, 'must be affixes with their features, such as "ára:TM mos:PN"');

export const fusionRulesSchema = z
  .strictObject({
    partsOfSpeech: z.array(z.string()).min(1),
    /** Each inflection class, with the ends of its lemmas. */
    classes: z.record(z.string(), z.array(z.string()).min(1)),
    /** By the features of a paradigm and then of a cell, an ending for each class. */
    paradigms: z.record(z.string(), z.record(z.string(), z.array(ending))),
  })
  .superRefine(({ classes, paradigms }, context) => {
    const count = Object.keys(classes).length;
    for (const [paradigm, cells] of Object.entries(paradigms)) {
      for (const [cell] of Object.entries(cells).filter(([, endings]) => endings.length !== count))
        context.addIssue({
          code: "custom",
          path: ["paradigms", paradigm, cell],
          message: `must have ${count} endings, one for each class`,
        });
    }
  });

export type FusionRules = z.infer<typeof fusionRulesSchema>;

export interface Ending {
  /** As a regular verb spells it. */
  spelling: string;
  /** Joints between features inside an affix, as a share of those and the boundaries before affixes. */
  fusion: number;
}

function readEnding(text: string): Ending {
  const affixes = text.split(" ").map((affix) => affix.split(":"));
  const joints = sum(affixes.map(([, features]) => features.length - 1));
  return { spelling: affixes.map(([form]) => form).join(""), fusion: joints / (joints + affixes.length) };
}

/** Finds the ending of a word's paradigm cell: the first in the rules whose features the word has. */
export function endingFinder({
  partsOfSpeech,
  classes,
  paradigms,
}: FusionRules): (word: Analysis) => Ending | undefined {
  const cells = Object.entries(paradigms).flatMap(([paradigm, own]) =>
    Object.entries(own).map(([cell, endings]) => ({
      features: `${paradigm}|${cell}`.split("|").filter((feature) => feature !== "any"),
      endings: endings.map(readEnding),
    })),
  );
  return (word) => {
    if (!partsOfSpeech.includes(partOfSpeech(word))) return undefined;
    const features = featuresOf(word);
    const inflection = Object.values(classes).findIndex((ends) => ends.some((end) => word.lemma.endsWith(end)));
    return cells.find((cell) => cell.features.every((feature) => features.includes(feature)))?.endings[inflection];
  };
}
