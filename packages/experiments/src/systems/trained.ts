import { InputError } from "@morphgrid/common";
import { type RunRecord, runState, type Store } from "@morphgrid/store";
import { type DecodingSettings, decodingSchema } from "@morphgrid/trainer";
import { validate } from "../config/validate.ts";

const COMMANDS = { translation: "translate", reinflection: "inflect" };

export function modelFolder(store: Store, run: RunRecord): string {
  if (!store.isWhole(run.steps.train)) {
    const { status } = runState(store, run);
    throw new InputError(
      status === "done"
        ? `The model of ${run.name} is not in this store. "morphgrid run --models" trains it again.`
        : `${run.name} has no model yet: it is ${status}.`,
    );
  }
  return store.folder(run.steps.train);
}

/** The folder of a run's model, and its decoding settings with these changes. */
export function openTrained(
  store: Store,
  run: RunRecord,
  task: keyof typeof COMMANDS,
  changes: Partial<DecodingSettings>,
): { model: string; decoding: DecodingSettings } {
  const own = run.settings.task === "reinflection" ? "reinflection" : "translation";
  if (own !== task) throw new InputError(`${run.name} is a run of ${own}. Use "morphgrid ${COMMANDS[own]}".`);
  const model = modelFolder(store, run);
  const decoding = validate(decodingSchema, { ...(run.settings.decoding as object), ...changes }, () => COMMANDS[task]);
  return { model, decoding };
}
