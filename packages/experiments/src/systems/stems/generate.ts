import { writeFileSync } from "node:fs";
import { joinLines, plural } from "@morphgrid/common";
import { type Languages, TEST_SETS } from "@morphgrid/corpora";
import {
  evaluateGenerator,
  FormGenerator,
  type GenerationCounts,
  type GenerationScores,
  type GeneratorSettings,
  trainGenerator,
} from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import { readPart } from "../../data/annotate.ts";
import { checkUnchanged, readStepLines } from "../../steps/files.ts";
import type { TextKind } from "../../steps/step.ts";
import type { SourceInputs } from "../translator/translate.ts";
import { outputFile } from "../translator/translate.ts";
import { readStemmedPart } from "./stem.ts";

/** Learns to choose forms, and is scored alone, on stemmed references. A language model goes by its hash. */
export const generator: TextKind<GeneratorSettings & { languages: Languages }, SourceInputs & { stems: Key<"stem"> }> =
  {
    version: 2,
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
      const trained = await FormGenerator.load(out);
      const facts: Record<string, GenerationScores> = {};
      for (const set of TEST_SETS) {
        const sources = await readPart(inputs.corpus, inputs.sourceTags, set, "source");
        facts[set] = evaluateGenerator(trained, sources, await readStemmedPart(inputs.stems, set));
      }
      if (settings.model === "none") return { facts, summary: "there is no model, so stems stay as they are" };
      const [accuracy, frequent] = [facts.dev.accuracy, facts.dev.frequent].map((share) => share.toFixed(1));
      return {
        facts,
        summary: `on dev, ${accuracy}% of choices are right, against ${frequent}% for the commonest form`,
      };
    },
  };

export function describeCounts({ stems, unknown, unaligned }: GenerationCounts): string {
  return `of ${plural(stems, "stem")}, ${unknown} unknown and ${unaligned} unaligned stay as they are`;
}

/** Turns a translate step's stems or segments into words. */
export const generate: TextKind<
  Record<string, never>,
  SourceInputs & { translate: Key<"translate">; generator: Key<"generator"> }
> = {
  version: 1,
  portable: true,
  runsIn: "thread",
  async perform({ inputs, out }) {
    const trained = await FormGenerator.load(inputs.generator);
    for (const set of TEST_SETS) {
      const sources = await readPart(inputs.corpus, inputs.sourceTags, set, "source");
      const lines = readStepLines(outputFile(inputs.translate, set));
      writeFileSync(outputFile(out, set), joinLines(lines.map((line, i) => trained.generate(line, sources[i]))));
    }
    return { facts: trained.counts, summary: describeCounts(trained.counts) };
  },
};
