export { CHOOSERS } from "./generation/choosers.ts";
export { ARPA_FILE } from "./generation/crf/chooser.ts";
export * from "./generation/evaluate.ts";
export * from "./generation/generator.ts";
export * from "./generation/language-model/arpa.ts";
export * from "./generation/language-model/learn.ts";
export { LanguageModel } from "./generation/language-model/model.ts";
export * from "./generation/loglinear/listing.ts";
export { LogLinear } from "./generation/loglinear/model.ts";
export * from "./generation/phrases/formats.ts";
export * from "./generation/phrases/tables.ts";
export { REPRESENTATIONS } from "./generation/representations.ts";
export * from "./generation/settings.ts";
export {
  formatStemmed,
  fromAnalysis,
  fromPieces,
  readStemmed,
  type StemmedSentence,
  type StemmedWord,
} from "./generation/words.ts";
export * from "./reinflection/attributes.ts";
export * from "./reinflection/examples.ts";
export * from "./reinflection/families.ts";
export * from "./reinflection/prepare.ts";
export * from "./reinflection/settings.ts";
