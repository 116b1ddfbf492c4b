import { canonicalJson, mean } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import {
  type Cell,
  cellsOf,
  describeLabels,
  digitsOf,
  insightOf,
  meanEffort,
  meanOf,
  readResult,
  type Study,
  scoreOf,
  scoreStep,
} from "@morphgrid/results";
import { VARIANTS_FILE } from "@morphgrid/store";
import { generationTable, readGeneration } from "./generation.ts";
import { EFFORT_COLUMNS } from "./runs.ts";
import { fixed, type NamedTable, onSet, type Table, whole } from "./table.ts";

const WORDS_SWITCHED = 8;

const DEV_FACTS = [
  { key: "devDivergence", title: "KL", format: fixed(2) },
  { key: "devReconstructionLoss", title: "reconstruction loss", format: fixed(2) },
  { key: "devReconstructionAccuracy", title: "rebuilt exactly", format: fixed(3) },
  { key: "devFractionalFeatures", title: "fractional features", format: fixed(3) },
  { key: "devActiveFeatures", title: "features in use", format: fixed(1) },
];

function modelsTable(study: Study, cells: readonly Cell[]): Table {
  const { axes } = study.record;
  const trainings = cells.map(({ runs }) => runs.flatMap(({ steps }) => study.manifest(steps.train) ?? []));
  const shown = DEV_FACTS.filter(({ key }) => trainings.flat().some(({ facts }) => key in facts));
  return {
    columns: [...axes.map((title) => ({ title })), ...EFFORT_COLUMNS, { title: "examples/s", format: whole }, ...shown],
    rows: cells.map(({ labels, runs }, i) => [
      ...axes.map((axis) => labels[axis]),
      ...Object.values(meanEffort(runs.map((run) => readResult(study, run)))),
      meanOf(
        trainings[i].map(
          ({ facts, curve = [] }) =>
            facts.examples && (+facts.examples * Number(facts.epochs)) / curve[curve.length - 1].seconds,
        ),
      ),
      ...shown.map(({ key }) => meanOf(trainings[i].map(({ facts }) => facts[key]))),
    ]),
    cells: cells.map(({ labels }) => labels),
    notes: [
      "Means over seeds. The best epoch is that of the weights chosen on dev. Speed depends on the machine and on what else it ran.",
      ...(shown.length > 0 ? ["The other figures are on dev. KL and losses are in nats a word."] : []),
    ],
  };
}

function publishedTable(study: Study, cells: readonly Cell[]): Table {
  const { axes, published = [] } = study.record;
  const rows = published.flatMap(({ source, cell, scores }) =>
    cells
      .filter(({ labels }) => canonicalJson({ ...labels, ...cell }) === canonicalJson(labels))
      .flatMap(({ labels, runs }) =>
        Object.entries(scores).map(([metric, theirs]) => {
          const ours = runs.flatMap((run) => scoreOf(study, scoreStep(run, metric), metric)?.value ?? []);
          const marks = ours.length < runs.length ? "?" : "";
          const value = ours.length > 0 ? { value: mean(ours), bold: false, marks } : "missing";
          return { labels, metric, values: [scaleOf(metric).label, value, theirs, source] };
        }),
      ),
  );
  const format = fixed(Math.max(2, ...rows.map(({ metric }) => digitsOf(metric))));
  return {
    columns: [
      ...[...axes, "metric"].map((title) => ({ title })),
      { title: "ours", format },
      { title: "published", format },
      { title: "source" },
    ],
    rows: rows.map(({ labels, values }) => [...axes.map((axis) => labels[axis]), ...values]),
    cells: rows.map(({ labels }) => labels),
    notes: ["Ours are means over seeds. ? marks missing runs."],
  };
}

/** For a cell's first finished seed, the words whose forms vary most when a feature is switched. */
function variantsTable(study: Study, { runs }: Cell): Table | undefined {
  const file = runs.map((run) => insightOf(study, run, VARIANTS_FILE)).find(Boolean);
  const words: string[][] = JSON.parse(file ?? "[]");
  if (words.length === 0) return undefined;
  const shown = words.toSorted((a, b) => new Set(b).size - new Set(a).size).slice(0, WORDS_SWITCHED);
  const switches = words.flatMap(([own, ...others]) => others.map((other) => ({ own, other })));
  const changed = switches.filter(({ own, other }) => own !== other);
  const related = changed.filter(({ own, other }) => own.slice(0, 3) === other.slice(0, 3));
  return {
    columns: [{ title: "word" }, { title: "its other forms, with the features that give them" }],
    rows: shown.map(([own, ...others]) => [
      own,
      [...new Set(others)]
        .filter((form) => form !== own)
        .map((form) => `${form} (${others.flatMap((other, i) => (other === form ? i + 1 : [])).join(", ")})`)
        .join(", "),
    ]),
    notes: [
      `The lemma vector stays as it is. These are the most varied of ${words.length} words of dev output.`,
      `Of all ${switches.length} switches, ${changed.length} change the word, and ${related.length} of those keep its first three characters.`,
    ],
  };
}

/** What the models are and have learnt, and any published scores beside ours. */
export function modelTables(study: Study): NamedTable[] {
  const cells = cellsOf(study.record);
  const trained = cells.filter(({ runs }) => runs[0].steps.train);
  const published = publishedTable(study, study.testSet === "test" ? cells : []);
  const generation = readGeneration(study);
  const variants = cells.flatMap((cell) => {
    const table = variantsTable(study, cell);
    return table
      ? { table, heading: ["Switching features", describeLabels(cell.labels)].filter(Boolean).join(": ") }
      : [];
  });
  return [
    ...(published.rows.length > 0
      ? [{ name: "published", heading: "Beside published scores", table: onSet(study, published) }]
      : []),
    ...(trained.length > 0 ? [{ name: "models", heading: "The models", table: modelsTable(study, trained) }] : []),
    ...(generation.length > 0
      ? [
          {
            name: "generation",
            heading: "Generation alone",
            table: onSet(study, generationTable(study.record.axes, generation)),
          },
        ]
      : []),
    ...variants.map((own, i) => ({ ...own, name: i === 0 ? "features" : `features-${i + 1}` })),
  ];
}
