import { canonicalJson, sha256 } from "@morphgrid/common";
import { KINDS, type KindName, type SettingsOf } from "./steps/kinds.ts";
import type { Step } from "./steps/step.ts";

/** What identifies each file, by its path: its hash, its format and any member of it. */
export type FileHashes = ReadonlyMap<string, string>;

/** Step keys by role. A role without a key is left out. */
export type Roles = Record<string, string | undefined>;

export function present(roles: Roles): Record<string, string> {
  return Object.fromEntries(Object.entries(roles).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export function stepKey(kind: KindName, settings: object, inputs: Record<string, string>): string {
  return `${kind}-${sha256(canonicalJson({ kind, version: KINDS[kind].version, settings, inputs })).slice(0, 20)}`;
}

/** Collects a plan's steps, each once. */
export class Planner {
  readonly steps = new Map<string, Step>();

  constructor(private readonly hashes: FileHashes) {}

  /** Gives the step's key. If it reads users' files, `settings` is a function that names each by its identity. */
  add<Name extends KindName>(
    kind: Name,
    label: string,
    given: SettingsOf<Name> | ((identify: (path: string, suffix?: string) => string) => SettingsOf<Name>),
    roles: Roles,
  ): string {
    const paths: Record<string, string> = {};
    const identify = (path: string, suffix = ""): string => {
      const identity = this.hashes.get(path) + suffix;
      paths[identity] = path;
      return identity;
    };
    const settings = typeof given === "function" ? given(identify) : given;
    const inputs = present(roles);
    const key = stepKey(kind, settings, inputs);
    if (!this.steps.has(key))
      this.steps.set(key, { key, kind, settings: { ...settings }, inputs, label: `${kind} ${label}`, paths });
    return key;
  }
}
