export { CODEC_FILE } from "./codec.ts";
export { type EncodingFacts, encodeCorpus } from "./encode.ts";
export * from "./jobs.ts";
export * from "./python.ts";
export * from "./settings.ts";
export type { CurvePoint, JobHooks, WorkerEvent } from "./worker-process.ts";
export * from "./workers.ts";
