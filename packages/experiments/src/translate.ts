import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@morphgrid/common";
import { type RunRecord, runState, type Store } from "@morphgrid/store";
import {
  type DecodingSettings,
  decodingSchema,
  ensurePython,
  inspectPython,
  translateLines,
  Workers,
} from "@morphgrid/trainer";
import { validate } from "./file/validate.ts";
import { type ResourceOptions, Resources } from "./local/resources.ts";

export interface TranslateOptions extends ResourceOptions {
  /** What to change of the run's own decoding settings. */
  decoding: Partial<DecodingSettings>;
  say(message: string): void;
}

/** Translates raw text with a run's model, line for line. */
export async function translateWithRun(
  store: Store,
  run: RunRecord,
  read: () => Promise<string[]>,
  options: TranslateOptions,
): Promise<string[]> {
  if (!store.hasFiles(run.steps.train)) {
    const { status } = runState(store, run);
    throw new InputError(
      status === "done"
        ? `The model of ${run.name} is not in this store. "morphgrid run --models" trains it again.`
        : `${run.name} has no model yet: it is ${status}.`,
    );
  }
  const decoding = validate(
    decodingSchema,
    { ...(run.settings.decoding as object), ...options.decoding },
    () => "translate",
  );
  const lines = await read();
  const python = await inspectPython(await ensurePython(options.say));
  const { gpus, threads } = new Resources(options, 1, python);
  const workers = new Workers({ python: python.path, threads, checkpointSeconds: 0, hangSeconds: 900 });
  try {
    const request = {
      model: store.folder(run.steps.train),
      lines,
      decoding,
      scratch: mkdtempSync(join(tmpdir(), "morphgrid-")),
    };
    return (await translateLines(request, workers.at({ gpu: gpus.length > 0 ? 0 : undefined }))).lines;
  } finally {
    await workers.close();
  }
}
