import { InputError } from "@morphgrid/common";
import { isHoldOut, setNames } from "@morphgrid/corpora";
import { NO_TAGGING } from "@morphgrid/tagging";
import { z } from "zod";
import { SYSTEMS, systemOf } from "../systems/index.ts";
import type { CellFiles } from "./cell.ts";
import type { Settings } from "./schema.ts";
import type { Path } from "./validate.ts";

export const systemSchema = z
  .union(Object.values(SYSTEMS).flatMap(({ settings }) => settings ?? []))
  .describe("What translates, if not one of morphgrid's own models") as z.ZodType<Record<string, unknown>>;

/** What stands under `system`, with absolute paths; and its number of runs, if it has its own. */
export interface SystemChoice {
  settings: unknown;
  runs?: number;
}

/** So that a file's tags or kind of model, which are meant for its other cells, ask nothing of this one. */
export function withoutUnread(settings: Settings): Settings {
  const { reads, untrained } = SYSTEMS[systemOf(settings)];
  return {
    ...settings,
    seeds: untrained ? undefined : settings.seeds,
    tagging: reads.includes("tagging") ? settings.tagging : undefined,
    backTranslate: untrained ? undefined : settings.backTranslate,
    parent: reads.includes("parent") ? settings.parent : undefined,
    generation: reads.includes("generation") ? settings.generation : undefined,
    model: reads.includes("model") ? settings.model : { ...settings.model, kind: "subwords" },
    segmentation: reads.includes("segmentation") ? settings.segmentation : { method: "char" },
  };
}

export function resolveSystem(settings: Settings, { where, locate, exists }: CellFiles): SystemChoice | undefined {
  const { corpus, analysis, system: given } = settings;
  const { untrained, resolve } = SYSTEMS[systemOf(settings)];
  const refuse = (key: Path, message: string): InputError =>
    new InputError(`${where(key)}: ${key.join(".")} ${message}`);
  const needsTraining = !untrained || analysis?.synthesis || [corpus.dev, corpus.test].some(isHoldOut);
  if (needsTraining && !corpus.train) throw refuse(["corpus", "train"], "is missing.");
  if (!untrained && !corpus.dev) throw refuse(["corpus", "dev"], "is missing.");
  const { source, target } = settings.tagging ?? NO_TAGGING;
  if (given && (source !== "none" || target !== "none"))
    throw refuse(
      ["tagging"],
      "puts tags into morphgrid's own models, and this cell has another system. Exclude the cell.",
    );
  if (!given || !resolve) return given && { settings: given };
  return resolve(given, {
    sets: setNames(corpus),
    locate: (name, key) => locate(name, ["system", ...key]),
    exists: (name, key) => exists(name, ["system", ...key]),
    refuse: (key, message) => refuse(["system", ...key], message),
  });
}
