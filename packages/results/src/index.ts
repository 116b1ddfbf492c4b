export * from "./analyses.ts";
export * from "./comparison.ts";
export * from "./correlations.ts";
export * from "./layout.ts";
export * from "./runs.ts";
export * from "./study.ts";
export * from "./tally.ts";
