import type { Key, WorkerKind as Kind } from "@morphgrid/pipeline";
import type { JobHooks, RunJob } from "@morphgrid/trainer";

export type { ThreadKind as TextKind } from "@morphgrid/pipeline";

/** Hands its work to the PyTorch worker. */
export type WorkerKind<Settings, Roles> = Kind<Settings, Roles, [runJob: RunJob, hooks: JobHooks]>;

export type NoInputs = Record<string, never>;
/** Text to learn from: the training data, or that with stems or segments for its target side. */
export type CorpusKey = Key<"data" | "mix" | "represent">;
/** Training and dev text with its tags. */
export type TagsKey = Key<"annotate" | "tags">;
/** A step of any system that writes its output on one set. */
export type OutputKey = Key<"output">;
