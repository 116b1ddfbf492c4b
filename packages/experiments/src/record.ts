import { plural } from "@morphgrid/common";
import type { ExperimentRecord } from "@morphgrid/store";
import type { AttemptContext } from "./local/attempt.ts";

/** Makes this the recorded version of the experiment, and says if that puts finished runs out of view. */
export function recordVersion(record: ExperimentRecord, { store, observe }: AttemptContext): void {
  const kept = new Set(record.runs.map((run) => run.steps.score));
  const earlier = store.findExperiment(record.name)?.runs ?? [];
  const left = earlier.filter(({ steps }) => !kept.has(steps.score) && store.hasFiles(steps.score)).length;
  store.recordExperiment(record);
  if (left === 0) return;
  const message = `This version of ${record.name} leaves out ${plural(left, "finished run")}. Running the earlier one brings all back.`;
  observe({ type: "note", message });
}
