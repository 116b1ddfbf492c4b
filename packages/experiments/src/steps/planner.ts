import type { Planner as GeneralPlanner, Identify } from "@morphgrid/pipeline";
import { pathsNamedIn } from "../config/programs.ts";
import type { KINDS } from "./kinds.ts";

export type Planner = GeneralPlanner<typeof KINDS>;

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
