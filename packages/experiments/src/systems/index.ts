import { outputs } from "./outputs/system.ts";
import { pretrained } from "./pretrained/system.ts";
import { reinflection } from "./reinflection/system.ts";
import { stems } from "./stems/system.ts";
import type { System } from "./system.ts";
import { toolkit } from "./toolkit/system.ts";
import { translator } from "./translator/system.ts";

export const SYSTEMS: Record<string, System> = { translator, stems, reinflection, outputs, pretrained, train: toolkit };

/** The name of the system that a run's settings choose. */
export function systemOf({
  task,
  system,
  generation,
}: {
  task?: unknown;
  system?: unknown;
  generation?: unknown;
}): string {
  if (task === "reinflection") return "reinflection";
  return Object.keys(SYSTEMS).find((name) => name in Object(system)) ?? (generation ? "stems" : "translator");
}
