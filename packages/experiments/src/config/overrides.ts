import { describeError, InputError, isRecord } from "@morphgrid/common";
import { parse } from "yaml";
import { mergeSettings, startsWith, valueAt, withValue } from "./merge.ts";
import type { Path } from "./validate.ts";
import type { YamlFile } from "./yaml-file.ts";

const OUTLINE_KEYS = ["name", "grid", "exclude", "baseline"];

/** Splits a dotted key, minding that an axis's name may itself hold dots. */
function pathOf(key: string, axes: readonly string[]): Path {
  const [first, ...rest] = key.split(".");
  if (axes.includes(key)) return ["grid", key];
  if ((first !== "grid" && first !== "baseline") || rest.length === 0) return [first, ...rest];
  const tail = rest.join(".");
  const axis = axes.filter((name) => `${tail}.`.startsWith(`${name}.`)).sort((a, b) => b.length - a.length)[0] ?? tail;
  return [first, axis, ...rest.slice(axis.split(".").length)];
}

/** An axis is set to one value or several. Where those are its labels, they keep their values. */
function axisValues(old: unknown, value: unknown): unknown {
  if (isRecord(value) && !("method" in value)) return value;
  const list = [value].flat();
  const areLabels = list.every((label) => valueAt(old, [String(label)]) !== undefined);
  return areLabels ? Object.fromEntries(list.map((label) => [label, valueAt(old, [String(label)])])) : list;
}

/** Applies one `--set KEY=VALUE`. File names in it are relative to `folder`. */
export function applyOverride(file: YamlFile, override: string, folder: string): YamlFile & { changed: Path } {
  const match = /^([^=]+)=(.+)$/s.exec(override);
  if (!match) throw new InputError(`--set ${override}: expected KEY=VALUE, such as training.maxEpochs=2.`);
  let value: unknown;
  try {
    value = parse(match[2], { stringKeys: true });
  } catch (error) {
    throw new InputError(describeError(error, `--set ${override}`).split("\n")[0]);
  }
  const axes = Object.keys(isRecord(file.value.grid) ? file.value.grid : {});
  const path = pathOf(match[1].trim(), file.value.seeds ? [...axes, "seed"] : axes);
  const isAxis = path.length === 2 && path[0] === "grid";
  // Seeds that are named take the place of open ones.
  const base = isAxis && path[1] === "seed" && file.value.seeds ? { ...file.value, seeds: null } : file.value;
  const changedValue = OUTLINE_KEYS.includes(path[0])
    ? withValue(base, path, isAxis ? axisValues(valueAt(file.value, path), value) : value)
    : mergeSettings(mergeSettings({}, file.value), withValue({}, path, value));
  const given = isAxis ? [] : path;
  const isOurs = (key: Path): boolean =>
    startsWith(key, path) && (!isRecord(value) || isAxis || valueAt(value, key.slice(given.length)) !== undefined);
  // Labels that were only picked from an axis keep the file's folder for their file names.
  const picked = isAxis && !isRecord(value) && isRecord(valueAt(changedValue, path));
  const isNew = (key: Path): boolean => startsWith(path, key) && valueAt(file.value, key) === undefined;
  return {
    changed: path,
    text: file.text,
    value: changedValue as Record<string, unknown>,
    where: (key) => ((isOurs(key) && !picked) || isNew(key) ? `--set ${override}` : file.where(key)),
    folder: (key) => (isOurs(key) && !picked ? folder : file.folder(key)),
    keysAt: (key) => (isOurs(key) && !picked ? [] : file.keysAt(key)),
  };
}
