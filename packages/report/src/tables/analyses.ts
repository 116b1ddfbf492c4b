import { groupBy, mean } from "@morphgrid/common";
import { ERROR_CLASSES, LENGTH_BANDS, METRICS, type MetricName, type WordGroup } from "@morphgrid/evaluation";
import type { Analysed } from "@morphgrid/results";
import {
  accuracies,
  errorRate,
  inOrder,
  lengthMetric,
  MIN_GROUP,
  scoresByLength,
  unlistedRate,
} from "@morphgrid/results";
import { STILL_IMPROVING } from "./runs.ts";
import { type Column, fixed, type NamedTable, pValue, signed, type Table, type Value } from "./table.ts";

/** A wider table does not fit a page. The table `accuracy` has every group. */
const MAX_COLUMNS = 12;

const GROUPINGS: Record<WordGroup["by"], string> = {
  frequency: "count in training",
  pos: "part of speech",
  feature: "morphological feature",
  synthesis: "morphemes",
  fusion: "fusion",
};

function numeric(titles: readonly string[], digits = 1): Column[] {
  return titles.map((title) => ({ title, format: fixed(digits) }));
}

/** Some rows for each system, after its labels. */
function bySystem(
  axes: readonly string[],
  systems: readonly Analysed[],
  columns: Column[],
  rowsOf: (system: Analysed) => Value[][],
  ...notes: (string | false)[]
): Table {
  const rows = systems.flatMap((system) => rowsOf(system).map((row) => ({ ...system, row })));
  const caveats = rows.map(({ missing, stillImproving }) =>
    [missing, stillImproving && STILL_IMPROVING].filter(Boolean).join("; "),
  );
  const noted = caveats.some(Boolean);
  return {
    columns: [...axes.map((title) => ({ title })), ...columns, ...(noted ? [{ title: "notes" }] : [])],
    rows: rows.map(({ labels, row }, i) => [
      ...axes.map((axis) => labels[axis]),
      ...row,
      ...(noted ? [caveats[i]] : []),
    ]),
    cells: rows.map(({ labels }) => labels),
    notes: notes.filter((note) => note !== false),
  };
}

function errorTable(axes: readonly string[], systems: readonly Analysed[]): Table {
  const all = systems.flatMap(({ analyses }) => analyses);
  return bySystem(
    axes,
    systems,
    [{ title: "seeds", format: String }, ...numeric([...ERROR_CLASSES, "unlisted"]), { title: "such as" }],
    ({ analyses }) => [
      [
        analyses.length,
        ...ERROR_CLASSES.map((name) => errorRate(analyses, name)),
        unlistedRate(analyses),
        analyses[0].unlisted?.examples.slice(0, 3).join(", ") ?? null,
      ],
    ],
    "In percent of the reference's words; extra and unlisted words in percent of the output's. Unlisted words are in no training text, reference or word list: they may be right, but new.",
    all.some(({ lemmatised }) => !lemmatised) &&
      "Without a tagger or analyser, words with the same first four letters count as forms of one word.",
    all.some(({ skipped }) => skipped > 0) && "Sentences of over 2,000 words are left out.",
  );
}

function lengthTable(axes: readonly string[], systems: readonly Analysed[], metric: MetricName): Table {
  const bands = LENGTH_BANDS.filter((band) =>
    systems.some(({ analyses }) => analyses[0].lengths.some((own) => own.group === band && own.sentences >= MIN_GROUP)),
  );
  function row({ analyses }: Analysed): Value[] {
    const scores = scoresByLength(analyses, metric).filter(({ sentences }) => sentences >= MIN_GROUP);
    return bands.map((band) => scores.find(({ group }) => group === band)?.score ?? null);
  }
  const note = `${METRICS[metric].label} by the number of words in the reference. Groups of under ${MIN_GROUP} sentences are left out.`;
  return bySystem(axes, bands.length > 0 ? systems : [], numeric(bands), (system) => [row(system)], note);
}

function accuracyTable(axes: readonly string[], systems: readonly Analysed[], by: WordGroup["by"]): Table {
  const own = new Map(
    systems.map((system) => [system, accuracies(system.analyses, by).filter(({ within }) => within === "all")]),
  );
  const all = [
    ...new Set(
      [...own.values()]
        .flat()
        .sort(inOrder)
        .map(({ group }) => group),
    ),
  ];
  const groups = all.slice(0, MAX_COLUMNS);
  function rows(system: Analysed): Value[][] {
    const found = own.get(system) ?? [];
    return found.length > 0 ? [groups.map((name) => found.find(({ group }) => group === name)?.accuracy ?? null)] : [];
  }
  const note = `The percentage of the reference's words that the output has, by their ${GROUPINGS[by]}. Groups of under ${MIN_GROUP} words are left out.`;
  const cut =
    all.length > groups.length &&
    `These are the first ${groups.length} of ${all.length} groups. The table "accuracy" has all.`;
  return bySystem(axes, systems, numeric(groups), rows, note, cut);
}

function regressionRows({ analyses }: Analysed): Value[][] {
  const fits = analyses.flatMap(({ regression }) => regression ?? []);
  return [
    ...groupBy(
      fits.flatMap(({ effects }) => effects),
      ({ predictor }) => predictor,
    ),
  ].map(([predictor, seeds]) => {
    // The seeds share their sentences, so their mean is hardly surer than one of them.
    const [slope, margin] = [mean(seeds.map((own) => own.slope)), 1.96 * mean(seeds.map((own) => own.error))];
    return [
      predictor,
      seeds[0].deviation,
      slope,
      slope - margin,
      slope + margin,
      fits[0].sentences,
      mean(fits.map((fit) => fit.rSquared)),
    ];
  });
}

function regressionTable(axes: readonly string[], systems: readonly Analysed[]): Table {
  const columns = [
    { title: "predictor" },
    ...numeric(["deviation"], 2),
    ...["slope", "low", "high"].map((title) => ({ title, format: signed(2) })),
    { title: "sentences", format: String },
    ...numeric(["R²"], 3),
  ];
  const note =
    "A sentence's chrF++ changes by the slope for one standard deviation of its reference's index or length, the others being equal. Low to high is the 95% interval.";
  return bySystem(axes, systems, columns, regressionRows, note);
}

function differenceTable(axes: readonly string[], systems: readonly Analysed[]): Table {
  const columns = [
    { title: "by" },
    { title: "group" },
    ...["delta", "low", "high"].map((title) => ({ title, format: signed(1) })),
    { title: "p", format: pValue },
  ];
  return bySystem(
    axes,
    systems,
    columns,
    ({ differences = [] }) => differences.map(({ by, group, delta, low, high, p }) => [by, group, delta, low, high, p]),
    "Each cell less its baseline, in points: rates of errors, and word accuracy by group. Low to high is the 95% confidence interval over seeds and sentences, corrected for a cell's rows.",
  );
}

/** Every group of words, one to a row. */
function everyAccuracy(axes: readonly string[], systems: readonly Analysed[]): Table {
  const columns = [
    { title: "by" },
    { title: "group" },
    { title: "within" },
    { title: "words", format: String },
    ...numeric(["accuracy"]),
  ];
  const kinds = Object.keys(GROUPINGS) as WordGroup["by"][];
  return bySystem(axes, systems, columns, ({ analyses }) =>
    kinds
      .flatMap((kind) => accuracies(analyses, kind))
      .map(({ by, group, within, words, accuracy }) => [by, group, within, words, accuracy]),
  );
}

/** Means over seeds. Tables with nothing in them are left out. */
export function analysisTables(axes: readonly string[], systems: readonly Analysed[], metric: string): NamedTable[] {
  const kinds = Object.entries(GROUPINGS) as [WordGroup["by"], string][];
  const tables: NamedTable[] = [
    { name: "errors", heading: "Classes of error", table: errorTable(axes, systems) },
    { name: "differences", heading: "Differences from the baseline", table: differenceTable(axes, systems) },
    { name: "length", heading: "Score by sentence length", table: lengthTable(axes, systems, lengthMetric(metric)) },
    ...kinds.map(([by, words]) => ({
      name: by,
      heading: `Word accuracy by ${words}`,
      table: accuracyTable(axes, systems, by),
    })),
    {
      name: "regression",
      heading: "Sentence scores against synthesis and fusion",
      table: regressionTable(axes, systems),
    },
    { name: "accuracy", heading: "Word accuracy in every group", table: everyAccuracy(axes, systems), dataOnly: true },
  ];
  return tables.filter(({ table }) => table.rows.length > 0);
}
