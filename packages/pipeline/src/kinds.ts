import { canonicalJson, sha256 } from "@morphgrid/common";
import type { Step, StepKind } from "./step.ts";

/** Every kind of step, by its name. */
export type Catalogue = Record<string, StepKind<unknown, unknown>>;

type ContextOf<Kind extends Catalogue[string]> = Parameters<Kind["perform"]>[0];
export type SettingsOf<Kind extends Catalogue[string]> = ContextOf<Kind>["step"]["settings"];
export type InputsOf<Kind extends Catalogue[string]> = Parameters<NonNullable<Kind["joins"]>>[0];

/** One number, which rises with the kind's version and with its method's. */
export function versionOf(kinds: Catalogue, kind: string, settings: unknown): number {
  return (kinds[kind].version ?? 1) + (kinds[kind].method?.(settings)?.version ?? 1) - 1;
}

export function stepKey(kinds: Catalogue, kind: string, settings: unknown, inputs: Record<string, string>): string {
  const named = {
    kind,
    version: versionOf(kinds, kind, settings),
    settings,
    inputs: kinds[kind].byContent ? {} : inputs,
  };
  return `${kind}-${sha256(canonicalJson(named)).slice(0, 20)}`;
}

export function needsWorker(kinds: Catalogue, { kind, settings }: Step): boolean {
  const own = kinds[kind];
  return own.runsIn === "worker" && !own.isIdle?.(settings);
}

/** Whether a step saves its state, and so loses nothing by being stopped. */
export function resumes(kinds: Catalogue, { kind }: Step): boolean {
  const own = kinds[kind];
  return own.runsIn === "worker" && own.resumes;
}

/** Whether a step has a trait that only steps for a worker can have. */
export function hasTrait(kinds: Catalogue, { kind, settings }: Step, trait: "fillsGpu" | "sharesJob"): boolean {
  const own = kinds[kind];
  return own.runsIn === "worker" && Boolean(own[trait]?.(settings));
}
