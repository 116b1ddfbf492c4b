import { InputError, isRecord } from "@morphgrid/common";
import { type Axis, checkLabels, type Labels } from "./grid.ts";
import type { Outline } from "./schema.ts";
import type { Source } from "./yaml-file.ts";

function corpusKeys(axis: Axis): string[] {
  return axis.choices.flatMap(({ value }) => (isRecord(value.corpus) ? Object.keys(value.corpus) : []));
}

/**
 * The labels that make a cell its group's baseline. Unless the file says, these are the first
 * labels of the axes that leave the corpus alone, so that each corpus is a group of its own; or,
 * if there are no such axes, of those that at least keep the test set.
 */
export function readBaseline(file: Source, { baseline }: Outline, axes: readonly Axis[]): Labels {
  if (baseline) {
    if ("seed" in baseline)
      throw new InputError(`${file.where(["baseline", "seed"])}: a baseline is a cell, with all its seeds.`);
    const entries = Object.entries(baseline).map(([name, label]) => [name, String(label)]);
    for (const [name, label] of entries) checkLabels(axes, name, [label], file.where(["baseline", name]));
    return Object.fromEntries(entries);
  }
  const varying = axes.filter((axis) => axis.choices.length > 1);
  const sameCorpus = varying.filter((axis) => corpusKeys(axis).length === 0);
  const sameTests = varying.filter((axis) => corpusKeys(axis).every((key) => ["size", "clean", "train"].includes(key)));
  return Object.fromEntries(
    (sameCorpus.length > 0 ? sameCorpus : sameTests).map((axis) => [axis.name, axis.choices[0].label]),
  );
}
