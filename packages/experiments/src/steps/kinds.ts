import type { Catalogue, SettingsOf } from "@morphgrid/pipeline";
import { SYSTEMS } from "../systems/index.ts";
import { SHARED_KINDS } from "./shared-kinds.ts";

export const KINDS: typeof SHARED_KINDS & Catalogue = Object.assign(
  {},
  SHARED_KINDS,
  ...Object.values(SYSTEMS).map(({ kinds }) => kinds),
);

/** The planner gives each step the settings of its kind; as plain data, a step no longer says so. */
export function settingsOf<Name extends keyof typeof SHARED_KINDS>(
  _kind: Name,
  step: { settings: Record<string, unknown> },
): SettingsOf<(typeof SHARED_KINDS)[Name]> {
  return step.settings as SettingsOf<(typeof SHARED_KINDS)[Name]>;
}
