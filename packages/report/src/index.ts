export * from "./report.ts";
export * from "./tables/analyses.ts";
export { describeStatistics, findingsTable } from "./tables/corpora.ts";
export * from "./tables/correlations.ts";
export * from "./tables/generation.ts";
export { resultsTable } from "./tables/runs.ts";
export * from "./tables/table.ts";
export { tallyTable } from "./tables/tally.ts";
export { comparisonTable } from "./verdicts.ts";
