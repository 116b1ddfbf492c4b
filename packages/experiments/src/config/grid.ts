import { InputError, isRecord, suggest } from "@morphgrid/common";
import { publicValue } from "@morphgrid/store";
import { leavesOf, withValue } from "./merge.ts";
import { type Outline, SETTING_KEYS } from "./schema.ts";
import type { Path } from "./validate.ts";
import type { Source, YamlFile } from "./yaml-file.ts";

const MAX_RUNS = 20_000;

/** One value of an axis, as settings to lay over the file's. */
export interface Choice extends Source {
  label: string;
}

export interface Axis {
  name: string;
  choices: Choice[];
}

/** The label on each axis. */
export type Labels = Record<string, string>;

/** `{ method: bpe, merges: 500 }` in a list is labelled `bpe-500`. Labels are shared, so they hold no secret. */
function labelOf(value: unknown): string {
  return typeof value === "object" && value !== null ? Object.values(value).map(labelOf).join("-") : String(value);
}

/** An axis is named for the setting that it varies; or freely, if its values hold whole groups of settings. */
function settingOf(name: string, values: readonly unknown[], where: string): Path {
  const path = name.split(".");
  const keys = values.flatMap((value) => (isRecord(value) ? Object.keys(value) : []));
  // `system` is also a natural name for an axis of whole groups.
  const isFree =
    ["system", "tune", "seeds"].includes(name) &&
    values.every(isRecord) &&
    keys.every((key) => SETTING_KEYS.includes(key));
  if (SETTING_KEYS.includes(path[0]) && !isFree) return path;
  if (values.every(isRecord) && (isFree || keys.some((key) => SETTING_KEYS.includes(key)))) return [];
  const hint = path.length === 1 ? " A nested setting goes by its whole path, such as training.maxEpochs." : "";
  throw new InputError(`${where}: the axis "${name}" is not a setting. ${suggest(path[0], SETTING_KEYS)}${hint}`);
}

export function readAxes(file: YamlFile, { grid }: Outline): Axis[] {
  const axes = Object.entries(grid ?? {}).map(([name, values]): Axis => {
    const where = file.where(["grid", name]);
    const written = file.keysAt(["grid", name]);
    const entries = Object.entries(values).sort(([a], [b]) => (written.indexOf(a) >>> 0) - (written.indexOf(b) >>> 0));
    if (entries.length === 0) throw new InputError(`${where}: the axis "${name}" has no values.`);
    const setting = settingOf(name, Object.values(values), where);
    const choices = entries.map(([key, value]): Choice => {
      const inFile = (path: Path): Path => ["grid", name, key, ...path.slice(setting.length)];
      return {
        label: Array.isArray(values) ? labelOf(publicValue(value)) : key,
        value: setting.length === 0 ? (value as Source["value"]) : withValue({}, setting, value),
        where: (path) => file.where(inFile(path)),
        folder: (path) => file.folder(inFile(path)),
      };
    });
    const seen = new Set<string>();
    for (const { label } of choices) {
      if (seen.has(label)) throw new InputError(`${where}: the axis "${name}" has "${label}" twice.`);
      seen.add(label);
    }
    return { name, choices };
  });
  const size = axes.reduce((product, axis) => product * axis.choices.length, 1);
  if (size > MAX_RUNS) {
    throw new InputError(
      `${file.where(["grid"])}: the grid has ${size.toLocaleString("en")} runs; the limit is 20,000.`,
    );
  }
  return axes;
}

/** A method's name stands for its whole group, since its defaults come with it. */
function settingAt(path: Path): string {
  return path.join(".").replace(/\.method$/, "");
}

/** What the axes give values to. */
export function variedSettings(axes: readonly Axis[]): string[] {
  const paths = axes.flatMap(({ choices }) => choices.flatMap(({ value }) => leavesOf(value)));
  return [...new Set(paths.map(settingAt))].sort();
}

/** Two axes that set one key would give cells whose labels differ and whose settings do not. */
export function checkOverlap(axes: readonly Axis[], choices: readonly Choice[]): void {
  const setters = new Map<string, string>();
  for (const [i, { value, where }] of choices.entries()) {
    for (const path of leavesOf(value)) {
      const key = settingAt(path);
      const other = setters.get(key);
      if (other)
        throw new InputError(
          `${where(path)}: the axes "${other}" and "${axes[i].name}" both set ${key}. Leave it to one.`,
        );
      setters.set(key, axes[i].name);
    }
  }
}

/** Every way to take one choice from each axis. The last axis varies fastest. */
export function combinations(axes: readonly Axis[]): Choice[][] {
  return axes.reduce<Choice[][]>(
    (rows, axis) => rows.flatMap((row) => axis.choices.map((choice) => [...row, choice])),
    [[]],
  );
}

/** Checks that `baseline` or `exclude` names a real axis and real labels. */
export function checkLabels(axes: readonly Axis[], name: string, labels: readonly string[], where: string): void {
  const axis = axes.find((other) => other.name === name);
  if (!axis)
    throw new InputError(
      `${where}: the grid has no axis "${name}". ${suggest(
        name,
        axes.map((other) => other.name),
      )}`,
    );
  const known = axis.choices.map((choice) => choice.label);
  const stray = labels.find((label) => !known.includes(label));
  if (stray !== undefined)
    throw new InputError(`${where}: the axis "${name}" has no "${stray}". ${suggest(stray, known)}`);
}

/** A test for the runs that `exclude` leaves out. */
export function readExclusions(file: Source, { exclude }: Outline, axes: readonly Axis[]): (labels: Labels) => boolean {
  const rules = (exclude ?? []).map((rule, i) =>
    Object.entries(rule).map(([name, value]) => {
      const labels = [value].flat().map(String);
      checkLabels(axes, name, labels, file.where(["exclude", String(i), name]));
      return { name, labels };
    }),
  );
  return (run) => rules.some((rule) => rule.every(({ name, labels }) => labels.includes(run[name])));
}
