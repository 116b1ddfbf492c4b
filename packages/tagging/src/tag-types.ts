import { type Analysis, featuresOf, NOTHING, partOfSpeech } from "./analysis.ts";

const features = (analysis: Analysis): string => featuresOf(analysis).join("|") || NOTHING;

/** For each type of tag, how each of its one or two layers reads an analysis. */
export const TAG_LAYERS = {
  dummy: [() => "tag"],
  pos: [partOfSpeech],
  morphology: [(analysis) => [partOfSpeech(analysis), ...featuresOf(analysis)].join("|")],
  "pos+features": [partOfSpeech, features],
} satisfies Record<string, ((analysis: Analysis) => string)[]>;

export type TagType = keyof typeof TAG_LAYERS;
