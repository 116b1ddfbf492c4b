import { groupBy, sum } from "@morphgrid/common";
import { ERROR_CLASSES, FREQUENCY_BANDS, LENGTH_BANDS, METRICS } from "@morphgrid/evaluation";
import type { Analysed } from "@morphgrid/results";
import { accuracies, errorRate, lengthMetric, MIN_GROUP, scoresByLength } from "@morphgrid/results";
import {
  COLOURS,
  type Datum,
  type Draw,
  daggerNote,
  distinct,
  fitted,
  lineChart,
  nameOf,
  ROW_HEIGHT,
  rowAxis,
  type Subject,
  seriesColour,
} from "./figure.ts";

/** More lines than this are a tangle. */
const MAX_LINES = 24;

function markedName(subject: Subject, { labels, stillImproving, missing }: Omit<Analysed, "analyses">): string {
  return `${nameOf(subject, labels)}${stillImproving ? " †" : ""}${missing ? ` (${missing})` : ""}`;
}

function bands(title: string, order: readonly string[], data: readonly Datum[]): object {
  const domain = order.filter((band) => data.some(({ group }) => group === band));
  return {
    field: "group",
    type: "ordinal",
    title,
    scale: { domain, type: "point", padding: 0.3 },
    axis: { labelAngle: 0 },
  };
}

/** The data of the first lines, and a sentence if that leaves any out. */
function firstLines(data: Datum[], most = MAX_LINES): [Datum[], string] {
  const names = distinct(data, "series");
  const shown = names.slice(0, most);
  const note = names.length > most ? ` These are the first ${most} of ${names.length} lines; the data has all.` : "";
  return [data.filter(({ series }) => shown.includes(String(series))), note];
}

export const drawErrors: Draw = (subject) => {
  const data = subject.analysed.flatMap(({ analyses, ...system }) =>
    ERROR_CLASSES.map((series, order) => ({
      name: markedName(subject, system),
      series,
      order,
      rate: errorRate(analyses, series),
    })),
  );
  if (data.length === 0) return undefined;
  return {
    caption: `Errors by class, as means over seeds. Extra words are a share of the output's words, and the others of the reference's.${daggerNote(subject.analysed)}`,
    data: data.map(({ name, series, rate }) => ({ name, class: series, rate })),
    spec: {
      ...fitted(subject, ROW_HEIGHT * subject.analysed.length, data),
      mark: { type: "bar", height: 10, stroke: "white", strokeWidth: 0.5 },
      encoding: {
        y: rowAxis(data),
        x: {
          field: "rate",
          type: "quantitative",
          title: `Errors for every 100 words of ${subject.study.testSet}`,
          axis: { tickCount: Math.round(subject.width / 60) },
        },
        color: seriesColour(subject, ERROR_CLASSES),
        order: { field: "order" },
      },
    },
  };
};

export const drawLength: Draw = (subject) => {
  const metric = lengthMetric(subject.metric);
  const data = subject.analysed.flatMap(({ analyses, ...system }) =>
    scoresByLength(analyses, metric).flatMap((band) =>
      band.sentences >= MIN_GROUP ? { series: markedName(subject, system), ...band } : [],
    ),
  );
  if (distinct(data, "group").length < 2) return undefined;
  const [shown, note] = firstLines(data);
  const y = {
    field: "score",
    type: "quantitative",
    title: `${METRICS[metric].label} on ${subject.study.testSet}`,
    scale: { zero: false },
  };
  return {
    caption: `Scores by sentence length, as means over seeds. Groups of under ${MIN_GROUP} sentences are left out.${daggerNote(subject.analysed)}${note}`,
    data,
    spec: lineChart(subject, shown, bands("Words in the reference", LENGTH_BANDS, shown), y),
  };
};

/** The series with more than one point, by how many words they have. */
function commonestFirst(data: Datum[]): Datum[] {
  const words = (line: Datum[]): number => sum(line.map((datum) => Number(datum.words)));
  return [...groupBy(data, ({ series }) => String(series)).values()]
    .filter((line) => line.length > 1)
    .sort((a, b) => words(b) - words(a))
    .flat();
}

/** Either a line for each cell, or the first cell's words with a line for each frequency or part of speech. */
function accuracyLines(subject: Subject, by: "frequency" | "synthesis" | "fusion"): { data: Datum[]; whose: string } {
  const systems = subject.analysed
    .map(({ analyses, ...system }) => ({ name: markedName(subject, system), groups: accuracies(analyses, by) }))
    .filter(({ groups }) => groups.length > 0);
  const usual = by === "frequency" || (systems.length > 1 && systems.length <= COLOURS.length) ? "cells" : "frequency";
  const { lines = usual } = subject.settings;
  const data = (lines === "cells" ? systems : systems.slice(0, 1)).flatMap(({ name, groups }) => {
    const order = ["all", ...FREQUENCY_BANDS];
    const wanted =
      lines === "frequency" ? groups.toSorted((a, b) => order.indexOf(a.within) - order.indexOf(b.within)) : groups;
    return wanted.flatMap(({ group, within, words, accuracy }) => {
      const kind = within === "all" ? "cells" : FREQUENCY_BANDS.includes(within) ? "frequency" : "pos";
      if (kind !== lines && kind !== "cells") return [];
      const scope = {
        cells: "all words",
        frequency: within === "unseen" ? within : `seen ${within} times`,
        pos: within,
      }[kind];
      return { series: lines === "cells" ? name : scope, group, words, accuracy };
    });
  });
  return {
    data: lines === "pos" ? commonestFirst(data) : data,
    whose: lines === "cells" || subject.analysed.length === 1 ? "" : `, for ${systems[0]?.name}`,
  };
}

function accuracyFigure(by: "frequency" | "synthesis" | "fusion", axis: (data: Datum[]) => object): Draw {
  return (subject) => {
    const { data, whose } = accuracyLines(subject, by);
    if (distinct(data, "group").length < 2) return undefined;
    const [shown, note] = firstLines(data, subject.settings.lines === "pos" ? COLOURS.length : MAX_LINES);
    return {
      caption: `The share of the reference's words that the output has${whose}, as a mean over seeds. Groups of under ${MIN_GROUP} words are left out.${daggerNote(subject.analysed)}${note}`,
      data,
      spec: lineChart(subject, shown, axis(shown), {
        field: "accuracy",
        type: "quantitative",
        title: `Word accuracy on ${subject.study.testSet} (%)`,
      }),
    };
  };
}

export const drawFrequency = accuracyFigure("frequency", (data) =>
  bands("Times seen in training", FREQUENCY_BANDS, data),
);
export const drawSynthesis = accuracyFigure("synthesis", (data) =>
  bands("Synthesis: morphemes in the word", distinct(data, "group").sort(), data),
);
export const drawFusion = accuracyFigure("fusion", (data) =>
  bands("Fusion index of the word", distinct(data, "group").sort(), data),
);
