export * from "./marks.ts";
export * from "./methods.ts";
export type { Learned, Method, Segmenter, WordCounts } from "./segmenter.ts";
export * from "./settings.ts";
export * from "./text.ts";
