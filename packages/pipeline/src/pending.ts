import type { Store } from "@morphgrid/store";
import type { Step } from "./step.ts";

/** The steps that must run so that these have their files, in the plan's order. */
export function stepsNeededFor(wanted: Iterable<string>, steps: readonly Step[], store: Store): Step[] {
  const needed = new Set(wanted);
  const pending: Step[] = [];
  for (const step of steps.toReversed()) {
    if (!needed.has(step.key) || store.isWhole(step.key)) continue;
    pending.push(step);
    for (const input of Object.values(step.inputs)) needed.add(input);
  }
  return pending.reverse();
}

/** Makes room for pending steps that had finished once, and have lost a file since. */
export function discardDamaged(pending: readonly Step[], store: Store): void {
  for (const { key } of pending) if (store.hasFiles(key) && !store.isWhole(key)) store.discard(store.folder(key));
}
