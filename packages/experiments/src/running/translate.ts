import { InputError } from "@morphgrid/common";
import { type CorpusFacts, respell } from "@morphgrid/corpora";
import { SYSTEMS, systemOf } from "../systems/index.ts";
import type { TranslateRequest } from "../systems/system.ts";
import { type OneWorkerOptions, withWorker } from "./one-worker.ts";

/** Translates raw text with a run's model, line for line. The text is read only once the model is known to be there. */
export async function translateWithRun(
  request: TranslateRequest & OneWorkerOptions,
  read: () => Promise<string[]>,
): Promise<string[]> {
  const { name, settings, steps } = request.run;
  const system = systemOf(settings);
  if (system === "reinflection") throw new InputError(`${name} is a run of reinflection. Use "morphgrid inflect".`);
  const translate = await SYSTEMS[system].open?.(request);
  if (!translate) throw new InputError(`${name} has no model to translate with: its system is ${system}.`);
  const lines = await read();
  const { spellings } = (request.store.manifest(steps.corpus)?.facts ?? {}) as Partial<CorpusFacts>;
  return (await withWorker(request, (runJob) => translate(lines, runJob))).map((line) =>
    respell(line, spellings?.test),
  );
}
