import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, plural, writeJson } from "@morphgrid/common";
import { type Example, familiesOf } from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import { ATTRIBUTES_FILE, type DescribedWord, PLACES_FILE, type PlacedForm } from "@morphgrid/store";
import { partOfSpeech } from "@morphgrid/tagging";
import { type DecodingSettings, Inflector, likelyAttributes } from "@morphgrid/trainer";
import { readPreparedExamples } from "../../data/examples.ts";
import { outputFile } from "../../steps/files.ts";
import type { WorkerKind } from "../../steps/step.ts";

const LEMMAS_PLACED = 8;
const FORMS_OF_EACH = 25;
const WORDS_DESCRIBED = 4;

function posOf({ attributes }: Example): string {
  const named = attributes.find((attribute) => /^u?pos=/.test(attribute));
  return named?.split("=")[1] ?? partOfSpeech({ upos: "_", feats: attributes.join(";") });
}

/** Of each part of speech in turn, the family with the most forms. It is named by its shortest. */
function formsToPlace(examples: readonly Example[]): { form: string; lemma: string; pos: string }[] {
  const ranks = new Map<string, number>();
  const families = familiesOf(examples)
    .map((family) => {
      const forms = [...new Set(family.flatMap(({ source, target }) => [target, source]))];
      return { forms, pos: posOf(family[0]) };
    })
    .sort((a, b) => b.forms.length - a.forms.length)
    .map((family) => ({
      ...family,
      rank: ranks.set(family.pos, (ranks.get(family.pos) ?? 0) + 1).get(family.pos) ?? 0,
    }))
    .sort((a, b) => a.rank - b.rank);
  return families.slice(0, LEMMAS_PLACED).flatMap(({ forms, pos }) => {
    const lemma = forms.reduce((shortest, form) => (form.length < shortest.length ? form : shortest));
    return forms.slice(0, FORMS_OF_EACH).map((form) => ({ form, lemma, pos }));
  });
}

/** Puts a model of single words to one set. On dev, it also keeps what the figures need. */
export const inflect: WorkerKind<
  { set: string; decoding: DecodingSettings; outputs: string[] },
  { corpus: Key<"data" | "mix">; testset: Key<"testset">; train: Key<"train"> }
> = {
  version: 3,
  changed: "runs of unknown characters are copied whole",
  portable: true,
  runsIn: "worker",
  resumes: false,
  joins: ({ train }) => train,
  async perform({ step: { settings }, inputs, out }, runJob, hooks) {
    const model = new Inflector(inputs.train, settings.decoding, runJob, hooks);
    const wants = (output: string): boolean => settings.outputs.includes(output);
    const { set } = settings;
    const examples = readPreparedExamples(inputs.testset, set);
    const unseenAttributes = examples.filter(
      ({ attributes }) => !attributes.every((one) => model.codec.knows(one)),
    ).length;
    if (wants("forms")) writeFileSync(outputFile(out, set), joinLines(await model.inflect(examples)));
    if (wants("attributes")) {
      const values = await model.describe(examples.map(({ target }) => target));
      writeFileSync(
        outputFile(out, set, "attributes"),
        joinLines(values.map((row) => likelyAttributes(row).join(" "))),
      );
      const spread = Math.ceil(examples.length / WORDS_DESCRIBED);
      const described = examples.flatMap(({ target, attributes }, i): DescribedWord[] =>
        i % spread === 0 ? [{ word: target, attributes, values: values[i] }] : [],
      );
      if (set === "dev") writeJson(join(out, ATTRIBUTES_FILE), described);
    }
    if (wants("places") && set === "dev") {
      const forms = formsToPlace(readPreparedExamples(inputs.corpus, "train"));
      const places = await model.place(forms.map(({ form }) => form));
      const placed = forms.map(({ lemma, pos }, i): PlacedForm => [lemma, pos, ...(places[i] ?? [0, 0])]);
      writeFileSync(join(out, PLACES_FILE), `${JSON.stringify(placed)}\n`);
    }
    const summary = `${plural(unseenAttributes, "example")} had attributes that training lacked`;
    return { facts: { ...model.platform, unseenAttributes }, summary: unseenAttributes > 0 ? summary : undefined };
  },
};
