import { canonicalJson, sha256 } from "@morphgrid/common";
import { pathsNamedIn } from "./file/programs.ts";
import { KINDS, type KindName, type SettingsOf } from "./steps/kinds.ts";
import type { Step } from "./steps/step.ts";

/** What identifies each file, by its path: its hash, its format and any member of it. */
export type FileHashes = ReadonlyMap<string, string>;

/** Stands among the paths for Voikko's library and dictionaries. */
export const VOIKKO = "voikko";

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

  /** The identities of the files that commands name beside their `files`, if there are any. */
  programs(identify: (path: string) => string, ...commands: unknown[]): string[] | undefined {
    const paths = pathsNamedIn(...commands).filter((path) => this.hashes.has(path));
    return paths.length > 0 ? paths.map((path) => identify(path)) : undefined;
  }

  /** What identifies the Voikko that is installed. */
  get voikko(): string | undefined {
    return this.hashes.get(VOIKKO);
  }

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
