import { type Catalogue, type InputsOf, type SettingsOf, stepKey } from "./kinds.ts";
import type { Inputs, Key, Step } from "./step.ts";

/** What identifies each file, by its path: its hash, its format and any member of it. */
export type FileHashes = ReadonlyMap<string, string>;

/** Gives the identity of one of the user's files, and notes for the step where that file is. */
export type Identify = (path: string, suffix?: string) => string;

/** Leaves out the roles that have no key. */
export function present(roles: Inputs): Record<string, string> {
  return Object.fromEntries(Object.entries(roles).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Collects a plan's steps, each once. */
export class Planner<Kinds extends Catalogue> {
  readonly steps = new Map<string, Step>();

  constructor(
    private readonly kinds: Kinds,
    readonly hashes: FileHashes,
  ) {}

  /** Gives the step's key. If it reads users' files, `given` is a function that names each by its identity. */
  add<Name extends keyof Kinds & string>(
    kind: Name,
    label: string,
    given: SettingsOf<Kinds[Name]> | ((identify: Identify) => SettingsOf<Kinds[Name]>),
    roles: InputsOf<Kinds[Name]>,
  ): Key<Name> {
    const paths: Record<string, string> = {};
    const identify: Identify = (path, suffix = "") => {
      const identity = this.hashes.get(path) + suffix;
      paths[identity] = path;
      return identity;
    };
    const settings =
      typeof given === "function" ? (given as (identify: Identify) => object)(identify) : (given as object);
    const inputs = present(roles as Inputs);
    const key = stepKey(this.kinds, kind, settings, inputs);
    if (!this.steps.has(key))
      this.steps.set(key, { key, kind, settings: { ...settings }, inputs, label: `${kind} ${label}`, paths });
    return key as Key<Name>;
  }
}
