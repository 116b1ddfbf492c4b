import type { Decision, Manifest } from "@morphgrid/store";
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

export interface Graph {
  /** Every step once, after its inputs. */
  steps: Step[];
  open: Decision[];
}

/** All that planning may know of what has run. */
export type Facts = (key: string) => Manifest | undefined;

/** Collects a plan's steps, each once, and the decisions that must wait for some of them. */
export class Planner<Kinds extends Catalogue> {
  readonly steps = new Map<string, Step>();
  readonly #open = new Map<string, Set<string>>();
  #guessing = false;

  constructor(
    private readonly kinds: Kinds,
    readonly hashes: FileHashes,
    private readonly facts: Facts = () => undefined,
  ) {}

  /** These steps and all that they need, each after its inputs. */
  neededFor(keys: Iterable<string>): string[] {
    const needed = new Set<string>();
    const visit = (key: string): void => {
      if (needed.has(key)) return;
      for (const input of Object.values(this.steps.get(key)?.inputs ?? {})) visit(input);
      needed.add(key);
    };
    for (const key of keys) visit(key);
    return [...needed];
  }

  /** Without the steps that lead neither to one that is `wanted` nor to a decision. */
  graph(wanted: readonly string[]): Graph {
    const open = [...this.#open].map(([question, keys]) => ({ question, waitsFor: [...keys] }));
    const needed = new Set(this.neededFor([...wanted, ...open.flatMap(({ waitsFor }) => waitsFor)]));
    return { steps: [...this.steps.values()].filter(({ key }) => needed.has(key)), open };
  }

  /** The manifests of these steps, if all have finished. Otherwise the question is open until they have. */
  consult(question: string, keys: readonly string[]): Manifest[] | undefined {
    const manifests = keys.map(this.facts);
    const missing = keys.filter((_, i) => !manifests[i]);
    if (missing.length === 0) return manifests as Manifest[];
    this.#open.set(question, new Set([...(this.#open.get(question) ?? []), ...missing]));
    return undefined;
  }

  /** Unless a decision is `made`, the steps that `plan` adds are provisional, and so is all that reads them. */
  assuming<T>(made: unknown, plan: () => T): T {
    const before = this.#guessing;
    this.#guessing ||= !made;
    const result = plan();
    this.#guessing = before;
    return result;
  }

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
    const provisional = this.#guessing || Object.values(inputs).some((input) => this.steps.get(input)?.provisional);
    const key = stepKey(this.kinds, kind, provisional ? { ...settings, provisional: inputs } : settings, inputs);
    if (!this.steps.has(key)) {
      const step: Step = { key, kind, settings: { ...settings }, inputs, label: `${kind} ${label}`, paths };
      this.steps.set(key, provisional ? { ...step, provisional } : step);
    }
    return key as Key<Name>;
  }
}
