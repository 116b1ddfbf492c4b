import { direction, type Languages } from "@morphgrid/corpora";
import type { Key, Inputs as Roles } from "@morphgrid/pipeline";
import { decodingSchema } from "@morphgrid/trainer";
import type { BackTranslateSettings } from "../config/more-data.ts";
import type { TranslationCell } from "../config/translation.ts";
import { planSegmenters } from "../data/plan-segmenters.ts";
import type { Planner } from "../steps/planner.ts";
import { pairName, planHelper } from "./helper.ts";
import { SYNTHETIC } from "./mix.ts";

interface Direction {
  data: Key<"data" | "mix">;
  languages: Languages;
}

/** Plans a cell's training set with synthetic pairs. It is the same in all cells that differ only in segmentation, tags or seed. */
export function planBackTranslation(
  planner: Planner,
  cell: TranslationCell,
  { ratio, search, tag, rounds, segmentation }: BackTranslateSettings,
  data: Direction["data"],
): { data: Key<"mix">; steps: Roles } {
  const { clean } = cell.corpus;
  const decoding = search === "sampling" ? { beam: 1, lengthPenalty: 1, sample: true } : decodingSchema.parse({});
  const steps: Roles = {};

  function extend(own: Direction, opposite: Direction, round: number): Key<"mix"> {
    const corpus = round > 1 ? extend(opposite, own, round - 1) : opposite.data;
    const label = `${pairName(opposite.languages)} for back-translation${rounds > 1 ? `, round ${round}` : ""}`;
    // One for each language: a joint one would spend its vocabulary on the language of the monolingual text.
    const segmenters = planSegmenters(planner, { source: segmentation, target: segmentation }, opposite.languages, {
      corpus,
    });
    const train = planHelper(planner, label, corpus, segmenters, cell.untuned ?? cell.settings);
    const language = own.languages.target;
    const chosen = planner.add("choose", language, { ratio, language, clean }, { from: own.data });
    const translated = planner.add(
      "backtranslate",
      language,
      { ...decoding, set: SYNTHETIC },
      { sources: chosen, train },
    );
    const suffix = round === rounds ? "" : round;
    Object.assign(steps, {
      [`reverse${suffix}`]: train,
      [`chosen${suffix}`]: chosen,
      [`backTranslation${suffix}`]: translated,
    });
    const settings = { how: "synthetic", ratio, tag, clean } as const;
    return planner.add("mix", pairName(own.languages), settings, { from: own.data, chosen, translated });
  }

  const languages = direction(cell.corpus);
  const reversed = { source: languages.target, target: languages.source };
  const opposite = planner.add("mix", pairName(reversed), { how: "reversed" }, { from: data });
  const mixed = extend({ data, languages }, { data: opposite, languages: reversed }, rounds);
  return { data: mixed, steps: { ...steps, mixed } };
}
