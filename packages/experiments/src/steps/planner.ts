import type { Catalogue, Planner as GeneralPlanner, Identify } from "@morphgrid/pipeline";
import { pathsNamedIn } from "../config/programs.ts";
import type { SHARED_KINDS } from "./shared-kinds.ts";

/** It plans the shared kinds of step, and those that are a system's `Own`. */
export type Planner<Own extends Catalogue = Record<never, never>> = GeneralPlanner<typeof SHARED_KINDS & Own>;

/** Stands among the hashed paths for Voikko's library and dictionaries. */
export const VOIKKO = "voikko";

/** The identities of the files that commands name beside their `files`, if there are any. */
export function identifyPrograms(
  { hashes }: Planner,
  identify: Identify,
  ...commands: unknown[]
): string[] | undefined {
  const paths = pathsNamedIn(...commands).filter((path) => hashes.has(path));
  return paths.length > 0 ? paths.map((path) => identify(path)) : undefined;
}
