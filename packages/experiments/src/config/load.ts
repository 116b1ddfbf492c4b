import { basename, resolve } from "node:path";
import { InputError, mapValues } from "@morphgrid/common";
import { baseLanguage, formatOf } from "@morphgrid/corpora";
import type { ExperimentRecord, FigureSettings } from "@morphgrid/store";
import { z } from "zod";
import { readBaseline } from "./baseline.ts";
import { type ResolvedCell, resolveCell } from "./cell.ts";
import { readFigures } from "./figures.ts";
import {
  type Axis,
  checkOverlap,
  combinations,
  type Labels,
  readAxes,
  readExclusions,
  variedSettings,
} from "./grid.ts";
import { valueAt } from "./merge.ts";
import { allMetrics } from "./metrics.ts";
import { applyOverride } from "./overrides.ts";
import { onlySettings, Presets } from "./presets.ts";
import { readScripts } from "./programs.ts";
import { readPublished } from "./published.ts";
import { type Outline, outlineSchema, seedSchema } from "./schema.ts";
import { type Trial, Tuner } from "./tuning.ts";
import { validate } from "./validate.ts";
import { readYaml, type YamlFile } from "./yaml-file.ts";

export type Cell = ResolvedCell & { labels: Labels; seeds: number[]; trials?: Trial[] };

export type Origin = NonNullable<ExperimentRecord["origin"]>;

export interface Experiment {
  name: string;
  origin: Origin;
  /** Where to get the corpora, for when they are missing. */
  obtain?: string;
  axes: string[];
  varied: string[];
  baseline: Labels;
  figures?: FigureSettings[];
  published?: ExperimentRecord["published"];
  cells: Cell[];
}

/** Every file that the cells or their trials name. */
export function allMentions(cells: readonly Cell[]): Cell["mentions"] {
  return new Map(cells.flatMap((cell) => [cell, ...(cell.trials ?? [])]).flatMap(({ mentions }) => [...mentions]));
}

function tunedSettings(path: string): string[] {
  return [path, ...["source", "target"].map((side) => path.replace(/^segmentation\./, `$&${side}.`))];
}

function nameOf(file: YamlFile, path: string): string {
  const fallback = basename(path)
    .replace(/\.[^.]*$/, "")
    .replace(/[^\p{L}\p{M}\p{N}._+-]+/gu, "-");
  return validate(outlineSchema, { name: file.value.name ?? fallback }, file.where).name as string;
}

/** The name under which a file's experiment is recorded. This needs none of its corpora. */
export async function experimentName(path: string): Promise<string> {
  return nameOf(await readYaml(path), path);
}

/** Reads an experiment file and expands its grid. `overrides` are `KEY=VALUE`, as for `--set`. */
export async function loadExperiment(
  path: string,
  overrides: readonly string[] = [],
  folder = resolve(),
): Promise<Experiment> {
  let file = await readYaml(path);
  const changes = overrides.map((override) => {
    const changed = applyOverride(file, override, folder);
    file = changed;
    return { override, path: changed.changed };
  });
  const outline: Outline = validate(outlineSchema, file.value, file.where);
  const allAxes = readAxes(file, outline);
  for (const change of changes) {
    const axis = allAxes.find(({ choices }) => choices.some(({ value }) => valueAt(value, change.path) !== undefined));
    if (axis) {
      throw new InputError(
        `--set ${change.override}: the axis "${axis.name}" sets this too. Change it there, under grid.${axis.name}.`,
      );
    }
  }

  const axes = allAxes.filter(({ name }) => name !== "seed");
  const seedAxis = allAxes.find(({ name }) => name === "seed");
  const seeds = seedAxis && readSeeds(seedAxis);
  const isExcluded = readExclusions(file, outline, allAxes);
  const presets = new Presets();
  const base = onlySettings(file);
  // An axis for one setting refines an axis for its whole group, whichever is written first.
  const depths = axes.map(({ name }) => name.split(".").length);
  const order = [...axes.keys()].sort((a, b) => depths[a] - depths[b]);
  const tuner = new Tuner();
  const cells: Cell[] = [];
  for (const choices of combinations(axes)) {
    const labels = Object.fromEntries(axes.map(({ name }, i) => [name, choices[i].label]));
    const kept = seeds?.filter(({ label }) => !isExcluded({ ...labels, seed: label }));
    if (kept ? kept.length === 0 : isExcluded(labels)) continue;
    checkOverlap(axes, choices);
    const layers = order.map((i) => choices[i]);
    const cell = await resolveCell(base, layers, presets);
    const { seed, seeds: range } = cell.settings;
    if (range && seeds)
      throw new InputError(
        `${file.where(["grid", "seed"])}: "seeds" takes the place of a seed axis. Keep one of the two.`,
      );
    const [first, count] = cell.system?.runs ? [1, cell.system.runs] : [seed, range?.min ?? 1];
    const own =
      (!cell.system?.runs && kept?.map((one) => one.seed)) || Array.from({ length: count }, (_, i) => first + i);
    const trials = await tuner.trialsOf(cell, (layer) => resolveCell(base, [...layers, layer], presets));
    cells.push({ ...cell, labels, seeds: own, trials });
  }
  tuner.check(
    cells,
    changes.some(({ path }) => path[0] === "grid"),
  );
  if (cells.length === 0) throw new InputError(`${file.where(["exclude"])}: every cell is excluded.`);
  checkLanguages(cells);
  const metrics = allMetrics(cells);
  const named = new Set([...presets.paths, ...allMentions(cells).keys()]);
  const texts = { [resolve(path)]: file.text, ...readScripts(named) };
  return {
    name: nameOf(file, path),
    origin: { file: resolve(path), overrides: [...overrides], folder, texts },
    obtain: outline.obtain,
    axes: axes.map(({ name }) => name),
    varied: [...new Set([...variedSettings(axes), ...tuner.paths.flatMap(tunedSettings)])],
    baseline: readBaseline(file, outline, axes),
    figures: readFigures(file, outline, axes, metrics),
    published: readPublished(file, outline, axes, metrics),
    cells,
  };
}

function readSeeds({ choices }: Axis): { label: string; seed: number }[] {
  const seen = new Set<number>();
  return choices.map(({ label, value, where }) => {
    const { seed } = validate(z.object({ seed: seedSchema }), value, where);
    if (seen.has(seed)) throw new InputError(`${where(["seed"])}: seed ${seed} is there twice.`);
    seen.add(seed);
    return { label, seed };
  });
}

/** Swapping `source` and `target` only renames a file's sides, and would train the same direction twice. */
function checkLanguages(cells: readonly Cell[]): void {
  const seen = new Map<string, string>();
  for (const { corpus, mentions } of cells.filter((cell) => cell.task === "translation")) {
    // Every other form of input says itself which language is which.
    const [file] = mentions.keys();
    const { train } = corpus;
    if (!train) continue;
    const positional =
      typeof train === "string"
        ? ["text", "tsv", "csv"].includes(formatOf(train))
        : "source" in train || "columns" in train;
    if (!file || !positional) continue;
    const { source, target } = mapValues({ source: corpus.source, target: corpus.target }, baseLanguage);
    const input = JSON.stringify(corpus.train);
    if (source !== target && seen.get(input) === `${target} ${source}`) {
      throw new InputError(
        `${mentions.get(file)?.where}: cells read this corpus as both ${target}→${source} and ${source}→${target}. ` +
          'corpus.source and corpus.target describe the files; for the other direction, add "reverse: true".',
      );
    }
    seen.set(input, `${source} ${target}`);
  }
}
