import { canonicalJson, sha256 } from "@morphgrid/common";
import { type ExampleSettings, mapExampleFiles } from "@morphgrid/inflection";
import { type Key, present } from "@morphgrid/pipeline";
import type { RunRecord } from "@morphgrid/store";
import { describeModel, WORD_MODELS } from "@morphgrid/trainer";
import type { Cell } from "../../config/load.ts";
import { ownMetrics } from "../../config/metrics.ts";
import type { ReinflectionCell } from "../../config/reinflection.ts";
import type { Planner } from "../../steps/planner.ts";

/** The runs of a cell, whose steps go to the planner. They have the roles of translation's steps. */
export function planReinflection(planner: Planner, experiment: string, cell: Cell & ReinflectionCell): RunRecord[] {
  const { model, training, decoding } = cell.settings;
  const labels = Object.values(cell.labels);
  const name = labels.join("/") || "reinflection";
  const prepare = (settings: ExampleSettings): Key<"examples"> =>
    planner.add("examples", name, (identify) => mapExampleFiles(settings, (path) => identify(path)), {});
  const corpus = prepare({ ...cell.corpus, unlabelled: undefined });
  const unlabelled = cell.corpus.unlabelled ? prepare(cell.corpus) : undefined;
  const encode = planner.add("spell", name, { unlabelled: Number(model.unlabelled ?? 0) }, { corpus, unlabelled });
  const copy = planner.add("score", `${name}, copying the source`, { metrics: ["accuracy"] }, { corpus });

  const kind = WORD_MODELS[model.kind];
  const job = { task: "trainInflector", ...describeModel(model, kind), training };
  const metrics = ownMetrics(cell) ?? [];
  const recipe = sha256(canonicalJson({ encode, ...job, decoding })).slice(0, 20);
  return cell.seeds.map((seed) => {
    const label = [...labels, `seed${seed}`].join("/");
    const train = planner.add("train", label, { ...job, seed }, { encode });
    const translate = planner.add("inflect", label, { decoding, outputs: kind.outputs(model) }, { corpus, train });
    const score = planner.add("score", label, { metrics }, { corpus, translate });
    return {
      name: `${experiment}/${label}`,
      cell: cell.labels,
      seed,
      settings: { ...cell.settings, seed },
      recipe,
      metrics,
      steps: present({ corpus, copy, unlabelled, encode, train, translate, score }),
    };
  });
}
