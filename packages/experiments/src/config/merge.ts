import { isRecord } from "@morphgrid/common";
import { SYSTEMS } from "../systems/index.ts";
import type { Path } from "./validate.ts";

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (parent, key) => (isRecord(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

/** A copy with one value replaced. */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): Record<string, unknown> {
  return {
    ...(isRecord(root) ? root : {}),
    [key]: rest.length === 0 ? value : withValue(valueAt(root, [key]), rest, value),
  };
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((key, i) => path[i] === key);
}

/** The paths of all that is not a map. */
export function leavesOf(value: unknown, path: Path = []): Path[] {
  return isRecord(value) ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key])) : [path];
}

const SEGMENTATION =
  /^(segmentation(\.source|\.target)?|analysis\.synthesis|generation\.segmenter|backTranslate\.segmentation)$/;
const INPUT = /^((?:parent\.)?corpus\.(train|dev|test|tests\.[^.]+)|annotation\.[^.]+(\.conllu|\.treebank\.\w+)?)$/;

/** The keys that tell an input's forms apart. */
function formOf(input: Record<string, unknown>): string {
  const forms = [
    ["pivot", "corpora"],
    ["source", "target"],
    ["file", "columns", "format"],
    ["url", "member"],
    ["ud", "split"],
    ["opus", "version", "languages"],
  ];
  return forms.find((keys) => keys.some((key) => key in input))?.[0] ?? Object.keys(input).join();
}

/**
 * Lays settings over others. Maps merge key by key, except that another segmentation method, system, or
 * form of corpus or annotation starts afresh: the old one's keys would mean nothing to it.
 */
export function mergeSettings(base: unknown, over: unknown, path = ""): unknown {
  if (SEGMENTATION.test(path) && typeof over === "string") return mergeSettings(base, { method: over }, path);
  if (path === "tagging" && over === "none") return {};
  if (
    (/^(generation|tune|seeds|backTranslate|parent)$/.test(path) &&
      (over === "none" || (over === null && path !== "generation"))) ||
    (path === "system" && over === "own")
  )
    return undefined;
  // A heading with every line under it commented out.
  if (
    over === null &&
    /^(model|training|decoding|scoring|segmentation|annotation|tagging|analysis|corpus\.(clean|tests))$/.test(path)
  )
    return base;
  if (!isRecord(over)) return over;
  let under = isRecord(base) ? base : {};
  if (SEGMENTATION.test(path)) {
    if ("method" in over) under = over.method === under.method ? under : {};
    else if (path === "segmentation" && ("source" in over || "target" in over) && "method" in under) {
      const { joint: _, ...side } = under;
      under = { source: side, target: side };
    }
  } else if (INPUT.test(path) && Object.keys(over).join() !== "documents" && formOf(over) !== formOf(under)) under = {};
  else if (path === "system" && Object.keys(SYSTEMS).some((name) => name in over && !(name in under))) under = {};
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    mergeSettings(valueAt(under, [key]), value, path ? `${path}.${key}` : key),
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}
