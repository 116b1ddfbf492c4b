import type { Step } from "./step.ts";

/** What an executor tells whoever watches it. */
export type RunEvent =
  | { type: "planned"; steps: readonly Step[] }
  | { type: "started"; step: Step }
  | { type: "progress"; step: Step; fraction: number; detail?: string }
  | { type: "finished"; step: Step; seconds: number; summary?: string; quiet?: boolean }
  | { type: "failed"; step: Step; message: string }
  /** Neither done nor failed: stopped, or done by another process. */
  | { type: "dropped"; step: Step }
  | { type: "note"; message: string };

export type Observer = (event: RunEvent) => void;

export type Outcome =
  { status: "ran" | "cached" | "blocked" | "stopped" | "submitted" } | { status: "failed"; error: unknown };

/** By step key. */
export type Outcomes = Map<string, Outcome>;
