export { readColumns } from "./aligned.ts";
export { describeDrops } from "./clean.ts";
export { DATASETS } from "./datasets.ts";
export { baseLanguage } from "./languages.ts";
export { type Pair, readPairs } from "./pairs.ts";
export { type CorpusFacts, corpusFile, prepareCorpus } from "./prepare.ts";
export * from "./settings.ts";
export * from "./words.ts";
