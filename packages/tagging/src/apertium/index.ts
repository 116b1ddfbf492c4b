export * from "./analyser.ts";
export * from "./stream.ts";
