export * from "./comparison.ts";
export { describeStatistics, findingsTable } from "./corpus-tables.ts";
export * from "./report.ts";
export { type RunResult, readResults, resultsTable, type Study } from "./results.ts";
export * from "./table.ts";
export { comparisonTable } from "./verdicts.ts";
