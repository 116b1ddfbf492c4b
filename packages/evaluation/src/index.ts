export { pairedBootstrap } from "./bootstrap.ts";
export * from "./inference.ts";
export type { Metric, ScoringSettings, SentenceCounts } from "./metric.ts";
export * from "./score.ts";
export { defaultTokenizer, TOKENIZER_NAMES, type TokenizerName } from "./tokenizers.ts";
export * from "./variance.ts";
