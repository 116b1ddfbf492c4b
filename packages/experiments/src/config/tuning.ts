import { canonicalJson, InputError, isRecord, suggest } from "@morphgrid/common";
import { sampleTrials } from "../policies/sample.ts";
import { SYSTEMS, systemOf } from "../systems/index.ts";
import { MODEL_GROUPS } from "../systems/system.ts";
import type { ResolvedCell } from "./cell.ts";
import { leavesOf, valueAt, withValue } from "./merge.ts";
import { type Path, UnknownSetting } from "./validate.ts";
import type { Source } from "./yaml-file.ts";

const TUNABLE: string[] = [...MODEL_GROUPS, "backTranslate", "system"];
const TRIALS = 12;
const MOST_TRIALS = 100;

/** A cell as it would be with some values of `tune`. */
export type Trial = ResolvedCell & { values: Record<string, unknown>; untuned: ResolvedCell["settings"] };

interface Range {
  path: string;
  values: unknown[];
  /** Where it stands in the file. */
  key: Path;
}

/** The cell's own settings with one more layer over them. */
type Resolve = (layer: Source) => Promise<ResolvedCell>;

/** A path may be written with dots, or as nested maps. */
function readRanges({ settings, originOf }: ResolvedCell): { ranges: Range[]; budget: number } {
  const { trials: budget = TRIALS, ...given } = settings.tune ?? {};
  const refuse = (key: Path, message: string): InputError =>
    new InputError(`${originOf(key).where(key)}: ${key.join(".")} ${message}`);
  if (!Number.isInteger(budget) || Number(budget) < 2 || Number(budget) > MOST_TRIALS)
    throw refuse(["tune", "trials"], `must be a whole number from 2 to ${MOST_TRIALS}.`);
  const ranges = leavesOf(given).map((leaf): [string, Range] => {
    const [path, values, key] = [leaf.join("."), valueAt(given, leaf), ["tune", ...leaf]];
    const [group] = path.split(".");
    if (!TUNABLE.includes(group))
      throw refuse(key, `cannot be tuned: only ${TUNABLE.join(", ")} can. ${suggest(group, TUNABLE)}`.trim());
    if (!Array.isArray(values) || values.length === 0)
      throw refuse(key, "must be a list of values to try, as in [0.1, 0.3].");
    return [path, { path, key, values: [...new Map(values.map((value) => [canonicalJson(value), value])).values()] }];
  });
  return { ranges: [...new Map(ranges).values()], budget: Number(budget) };
}

/** Reads what `tune` asks of each cell, and checks at the end that every setting applied to some cell. */
export class Tuner {
  readonly #used = new Set<string>();
  readonly #unused = new Map<string, InputError>();
  readonly #samples = new Map<string, number[][]>();

  /** The settings that have been tuned in any cell. */
  get paths(): string[] {
    return [...this.#used];
  }

  /** Nothing, if the cell has none of the settings. */
  async trialsOf(cell: ResolvedCell, resolve: Resolve): Promise<Trial[] | undefined> {
    if (!cell.settings.tune) return undefined;
    const { ranges, budget } = readRanges(cell);
    const applied: (Range & { places: Path[] })[] = [];
    for (const range of ranges) {
      const places = await this.#placesOf(cell, range, resolve);
      if (places.length > 0) applied.push({ ...range, places });
    }
    if (applied.length === 0) return undefined;
    const sizes = applied.map(({ values }) => values.length);
    const rows = this.#samples.get(`${sizes} ${budget}`) ?? sampleTrials(sizes, budget);
    this.#samples.set(`${sizes} ${budget}`, rows);
    const trials: Trial[] = [];
    for (const row of rows) {
      const settings = applied.flatMap((range, i) =>
        range.places.map((place) => ({ place, key: range.key, value: range.values[row[i]] })),
      );
      const values = Object.fromEntries(applied.map(({ path, values: all }, i) => [path, all[row[i]]]));
      trials.push({ ...(await resolve(layerOf(cell, settings))), values, untuned: cell.settings });
    }
    return trials;
  }

  /** Where a cell has a setting. One that segments its sides apart may have it on either. */
  async #placesOf(cell: ResolvedCell, { path, key, values }: Range, resolve: Resolve): Promise<Path[]> {
    const [group, ...rest] = path.split(".");
    const own = valueAt(cell.settings, [group]);
    const isRead =
      ["system", "backTranslate"].includes(group) ||
      (SYSTEMS[systemOf(cell.settings)].reads as string[]).includes(group);
    const sides = group === "segmentation" && isRecord(own) && "source" in own && rest.length > 0 && !(rest[0] in own);
    const wanted = sides ? ["source", "target"].map((side) => [group, side, ...rest]) : [[group, ...rest]];
    const places: Path[] = [];
    // Tuning a setting must not switch on a whole group, such as generation.
    for (const place of isRead && (own || rest.length === 0) ? wanted : []) {
      try {
        await resolve(layerOf(cell, [{ place, key, value: values[0] }]));
        places.push(place);
      } catch (error) {
        if (!(error instanceof UnknownSetting)) throw error;
        this.#unused.set(path, error);
      }
    }
    if (places.length > 0) this.#used.add(path);
    else if (!this.#unused.has(path))
      this.#unused.set(path, new InputError(`${cell.originOf(key).where(key)}: no cell has ${path}.`));
    return places;
  }

  /** `narrowed` says that `--set` may have left out the cells that a setting was meant for. */
  check(cells: readonly (ResolvedCell & { labels: object; trials?: Trial[] })[], narrowed: boolean): void {
    for (const [path, error] of this.#unused) if (!this.#used.has(path) && !narrowed) throw error;
    const seen = new Map<string, (typeof cells)[number]>();
    for (const cell of cells) {
      const tuned = cell.trials && canonicalJson(cell.trials[0].settings);
      const twin = tuned && seen.get(tuned);
      if (twin && canonicalJson(twin.settings) !== canonicalJson(cell.settings)) {
        const names = [twin, cell].map(({ labels }) => Object.values(labels).join("/"));
        throw new InputError(
          `${cell.originOf(["tune"]).where(["tune"])}: ${names.join(" and ")} differ only in what tune chooses. Make that setting an axis or tune it, not both.`,
        );
      }
      if (tuned) seen.set(tuned, cell);
    }
  }
}

/** A fault in a value is shown at its place under `tune`. */
function layerOf({ originOf }: ResolvedCell, settings: readonly { place: Path; key: Path; value: unknown }[]): Source {
  const keyOf = (path: Path): Path =>
    (settings.find(({ place }) => place.every((part, i) => part === path[i])) ?? settings[0]).key;
  return {
    value: settings.reduce((root, { place, value }) => withValue(root, place, value), {}),
    where: (path) => originOf(keyOf(path)).where(keyOf(path)),
    folder: (path) => originOf(keyOf(path)).folder(keyOf(path)),
  };
}
