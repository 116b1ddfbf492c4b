import { InputError } from "@morphgrid/common";
import { type ExampleSettings, mapExampleFiles } from "@morphgrid/inflection";
import type { CellFiles } from "./cell.ts";
import { type ReinflectionSettings, reinflectionSchema } from "./schema.ts";
import { validate } from "./validate.ts";

export interface ReinflectionCell {
  task: "reinflection";
  /** With file names as the user wrote them. */
  settings: ReinflectionSettings;
  /** With absolute paths, and unlabelled files only if the model reads them. */
  corpus: ExampleSettings;
  system?: undefined;
}

export function resolveReinflection(given: unknown, { where, locate }: CellFiles): ReinflectionCell {
  const settings = validate(reinflectionSchema, given, where);
  const { corpus, model } = settings;
  if (model.unlabelled && !corpus.unlabelled)
    throw new InputError(`${where(["model", "unlabelled"])}: model.unlabelled needs files under corpus.unlabelled.`);
  const used = { ...corpus, unlabelled: model.unlabelled ? corpus.unlabelled : undefined };
  return {
    task: "reinflection",
    settings,
    corpus: mapExampleFiles(used, (name, key) => locate(name, ["corpus", key])),
  };
}
