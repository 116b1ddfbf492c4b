export * from "./coordinators.ts";
export * from "./database.ts";
export { type ExportOptions, exportExperiment } from "./export.ts";
export * from "./gc.ts";
export * from "./import.ts";
export * from "./records.ts";
export * from "./state.ts";
export * from "./store.ts";
export * from "./workspace.ts";
