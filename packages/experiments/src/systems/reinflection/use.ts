import { InputError, suggest } from "@morphgrid/common";
import { canonical } from "@morphgrid/corpora";
import type { Query } from "@morphgrid/inflection";
import type { RunRecord, Store } from "@morphgrid/store";
import {
  type DecodingSettings,
  Inflector,
  likelyAttributes,
  type ModelSettings,
  WORD_MODELS,
} from "@morphgrid/trainer";
import { type OneWorkerOptions, withWorker } from "../../running/one-worker.ts";
import { openTrained } from "../trained.ts";

export interface InflectOptions extends OneWorkerOptions {
  decoding: Partial<DecodingSettings>;
  /** Gives each word's attributes, in place of a form. */
  analyse?: boolean;
}

/** Gives one line for each query. */
export async function inflectWithRun(
  store: Store,
  run: RunRecord,
  read: () => Promise<Query[]>,
  options: InflectOptions,
): Promise<string[]> {
  const { model, decoding } = openTrained(store, run, "reinflection", options.decoding);
  const settings = run.settings.model as ModelSettings;
  if (!WORD_MODELS[settings.kind].outputs(settings).includes(options.analyse ? "attributes" : "forms"))
    throw new InputError(
      options.analyse
        ? `${run.name} cannot tell attributes. That takes a model of the kind classifier or vae.`
        : `${run.name} only tells attributes: add --analyse.`,
    );
  // Before version 3 of its examples, a model learnt words as they were spelt.
  const spell = (store.manifest(run.steps.corpus)?.version ?? 0) < 3 ? String : canonical;
  const queries = (await read()).map((query) => ({ ...query, source: spell(query.source) }));
  return withWorker(options, async (runJob) => {
    const inflector = new Inflector(model, decoding, runJob);
    if (options.analyse) {
      const values = await inflector.describe(queries.map(({ source }) => source));
      return values
        .map(likelyAttributes)
        .map((found) => found.join(found.some((one) => one.includes("=")) ? "," : ";"));
    }
    const { codec } = inflector;
    const asked = [...new Set(queries.flatMap(({ attributes }) => attributes))];
    for (const attribute of asked.filter((one) => !codec.knows(one)).slice(0, 10))
      options.say(`Training never saw ${attribute}, so it is ignored. ${suggest(attribute, codec.data.attributes)}`);
    const bare = queries.findIndex(({ source, attributes }) => source !== "" && attributes.length === 0);
    if (bare >= 0)
      throw new InputError(
        `line ${bare + 1}: "${queries[bare].source}" needs attributes, such as ${codec.data.attributes[0]}.`,
      );
    return inflector.inflect(queries);
  });
}
