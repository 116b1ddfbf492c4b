import { join } from "node:path";
import { canonicalJson, InputError, plural } from "@morphgrid/common";
import { ARPA_FILE, type LogLinear, type Phrase, type PhraseLimits, phraseTables } from "@morphgrid/inflection";
import type { RunRecord, Store } from "@morphgrid/store";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import { readPart } from "../../data/annotate.ts";
import type { Plan } from "../../plan.ts";
import { findRun } from "../../records/find.ts";
import { openGenerator } from "./generate.ts";
import { readStemmedPart } from "./stem.ts";

/** One run of each cell that has a generator. */
export function generatingRuns({ record }: Plan): RunRecord[] {
  const runs = record.runs.filter(({ steps }) => steps.generator);
  if (runs.length === 0) throw new InputError(`No cell of ${record.name} has the setting "generation".`);
  return [...new Map(runs.toReversed().map((run) => [canonicalJson(run.cell), run])).values()].reverse();
}

/** A cell may go unnamed if it is the only one with a generator. */
export function findGenerating(plan: Plan, given?: string): RunRecord {
  const runs = generatingRuns(plan);
  if (given !== undefined) return findRun(runs, given);
  if (runs.length === 1) return runs[0];
  throw new InputError(
    `${plural(runs.length, "cell")} have a generator. Name one, such as ${Object.values(runs[0].cell).join("/")}.`,
  );
}

function requireModel({ name, steps }: RunRecord, store: Store, model: string): void {
  if (store.manifest(steps.generator)?.settings.model !== model)
    throw new InputError(`This needs a cell whose generation.model is ${model}, and that of ${name} is not.`);
}

export async function openLogLinear(store: Store, run: RunRecord): Promise<LogLinear> {
  requireModel(run, store, "loglinear");
  const { chooser } = await openGenerator(store, run);
  return chooser as LogLinear;
}

export function arpaFile(store: Store, run: RunRecord): string {
  requireModel(run, store, "crf");
  return join(store.folder(run.steps.generator), ARPA_FILE);
}

/** The steps that `phrasesFor` reads. */
export function phraseSteps({ steps }: RunRecord): string[] {
  return [steps.mixed ?? steps.data, steps.stems, steps.generatorTags ?? [], steps.generator].flat();
}

export async function phrasesFor(
  store: Store,
  run: RunRecord,
  inputs: readonly AnnotatedSentence[],
  limits: PhraseLimits,
): Promise<Iterable<{ words: string[]; phrases: Phrase[] }>> {
  const { mixed, stems, generatorTags, data } = run.steps;
  const model = await openLogLinear(store, run);
  const sources = await readPart(
    store.folder(mixed ?? data),
    generatorTags && store.folder(generatorTags),
    "train",
    "source",
  );
  const targets = await readStemmedPart(store.folder(stems), "train");
  const pairs = targets.map(({ words }, i) => ({ source: sources[i], target: words }));
  return phraseTables(model, pairs, inputs, limits);
}
