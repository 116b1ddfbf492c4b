import { writeFileSync } from "node:fs";
import { InputError, joinLines, plural } from "@morphgrid/common";
import { type Languages, respell, type Spelling, tokenizerIn } from "@morphgrid/corpora";
import {
  CHOOSERS,
  evaluateGenerator,
  FormGenerator,
  type GenerationCounts,
  type GeneratorSettings,
  trainGenerator,
} from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import type { RunRecord, Store } from "@morphgrid/store";
import { readPart } from "../../data/annotate.ts";
import { checkUnchanged, outputFile, readStepLines } from "../../steps/files.ts";
import type { TagsKey, TextKind } from "../../steps/step.ts";
import type { SourceInputs } from "../translator/translate.ts";
import { readStemmedPart } from "./stem.ts";

/** Learns to choose forms. A language model goes by its hash. */
export const generator: TextKind<
  GeneratorSettings & { languages: Languages },
  { corpus: Key<"data" | "mix">; sourceTags?: TagsKey; stems: Key<"stem"> }
> = {
  version: 3,
  method: ({ model }) => CHOOSERS[model],
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings, paths = {} }, inputs, out }) {
    const text = {
      languages: settings.languages,
      sources: await readPart(inputs.corpus, inputs.sourceTags, "train", "source"),
      targets: await readStemmedPart(inputs.stems, "train"),
      monolingual: await readStemmedPart(inputs.stems, "monolingual"),
    };
    await trainGenerator(
      text,
      { ...settings, languageModel: settings.languageModel && paths[settings.languageModel] },
      out,
    );
    await checkUnchanged(paths);
    return {
      facts: {},
      summary: settings.model === "none" ? "there is no model, so stems stay as they are" : undefined,
    };
  },
};

export function openGenerator(store: Store, { name, steps }: RunRecord): Promise<FormGenerator> {
  if (!store.hasFiles(steps.generator))
    throw new InputError(`The generator of ${name} is not in this store. "morphgrid run --models" makes it again.`);
  return FormGenerator.load(store.folder(steps.generator));
}

type GeneratorInputs = SourceInputs & { generator: Key<"generator"> };

/** Scores a generator alone, on a set's stemmed references. */
export const assess: TextKind<{ set: string }, GeneratorInputs & { stems: Key<"stem"> }> = {
  version: 1,
  portable: true,
  runsIn: "thread",
  joins: (inputs) => inputs.generator,
  async perform({
    step: {
      settings: { set },
    },
    inputs,
  }) {
    const sources = await readPart(inputs.sources, inputs.sourceTags, set, "source");
    const scores = evaluateGenerator(
      await FormGenerator.load(inputs.generator),
      sources,
      await readStemmedPart(inputs.stems, set),
    );
    const [accuracy, frequent] = [scores.accuracy, scores.frequent].map((share) => share.toFixed(1));
    return {
      facts: { [set]: scores },
      summary: `${accuracy}% of choices are right, against ${frequent}% for the commonest form`,
    };
  },
};

export function describeCounts({ stems, unknown, unaligned }: GenerationCounts): string {
  return `of ${plural(stems, "stem")}, ${unknown} unknown and ${unaligned} unaligned stay as they are`;
}

/** Turns a translate step's stems or segments into words. */
export const generate: TextKind<
  { set: string; spelling?: Spelling },
  GeneratorInputs & { translate: Key<"translate"> }
> = {
  version: 3,
  portable: true,
  runsIn: "thread",
  async perform({
    step: {
      settings: { set, spelling },
    },
    inputs,
    out,
  }) {
    const trained = await FormGenerator.load(inputs.generator);
    const sources = await readPart(inputs.sources, inputs.sourceTags, set, "source");
    const lines = readStepLines(outputFile(inputs.translate, set));
    const tokenize = tokenizerIn(inputs.sources);
    writeFileSync(
      outputFile(out, set),
      respell(joinLines(lines.map((line, i) => trained.generate(line, sources[i], tokenize))), spelling),
    );
    return { facts: trained.counts, summary: describeCounts(trained.counts) };
  },
};
