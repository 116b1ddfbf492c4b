import type { Key, WorkerKind as Kind } from "@morphgrid/pipeline";
import type { JobHooks, RunJob } from "@morphgrid/trainer";

export type { ThreadKind as TextKind } from "@morphgrid/pipeline";

/** Hands its work to the PyTorch worker. */
export type WorkerKind<Settings, Roles> = Kind<Settings, Roles, [runJob: RunJob, hooks: JobHooks]>;

export type NoInputs = Record<string, never>;
/** Text to learn from: a corpus, or one whose target side is stems or segments. */
export type CorpusKey = Key<"corpus" | "represent">;
/** A system's output on the dev and test sets. */
export type OutputKey = Key<"translate" | "generate" | "inflect">;
