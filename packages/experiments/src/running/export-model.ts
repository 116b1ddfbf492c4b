import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { describeError, InputError, listFolder } from "@morphgrid/common";
import type { CorpusFacts } from "@morphgrid/corpora";
import type { RunRecord, Store } from "@morphgrid/store";
import { ensureLibraries, exportToCTranslate2 } from "@morphgrid/trainer";
import { SYSTEMS, systemOf } from "../systems/index.ts";
import { openTrained } from "../systems/trained.ts";
import { withWorker } from "./one-worker.ts";

/** Writes a run's model for CTranslate2 into a new folder, whole or not at all. */
export async function exportModel(
  store: Store,
  run: RunRecord,
  out: string,
  say: (message: string) => void,
): Promise<void> {
  const refuse = (why: string): InputError => new InputError(`${run.name} cannot be exported: ${why}.`);
  const system = systemOf(run.settings);
  if (!SYSTEMS[system].exports)
    throw refuse(
      `CTranslate2 takes one translator, and this cell's system is ${system === "train" ? "another toolkit" : system}`,
    );
  if (run.steps.sourceTags) throw refuse("its source text must be tagged first, and the tagger cannot go with it");
  if (listFolder(out).length > 0) throw new InputError(`${out} is not empty. Choose another --out.`);
  const { model, decoding } = openTrained(store, run, "translation", {});
  await ensureLibraries("export", say);
  if (system === "pretrained") await ensureLibraries("pretrained", say);
  const { spellings } = (store.manifest(run.steps.corpus)?.facts ?? {}) as Partial<CorpusFacts>;
  mkdirSync(dirname(resolve(out)), { recursive: true });
  const partial = `${resolve(out)}.${process.pid}.partial`;
  mkdirSync(partial);
  try {
    await withWorker({ device: "cpu", say }, (runJob) =>
      exportToCTranslate2(model, partial, { decoding, spelling: spellings?.test }, runJob),
    );
    renameSync(partial, out);
  } catch (error) {
    throw refuse(describeError(error));
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
