import { scaleOf } from "@morphgrid/evaluation";
import { COLOURS, type Draw, distinct, nameOf, panels, type Subject } from "./figure.ts";

const MAX_PANELS = 24;
const PANEL_WIDTH = 115;
/** What a panel's axis and the gap after it take. */
const MARGIN = 42;

/** The metric that the runs were validated by, if they all share one. */
function scoreName({ study, cells }: Subject): string {
  const metrics = cells.flatMap(({ runs }) => runs.flatMap(({ steps }) => study.manifest(steps.train) ?? []));
  const [metric, ...others] = new Set(metrics.map(({ settings }) => settings.metric));
  return typeof metric === "string" && others.length === 0 ? scaleOf(metric.replace("-characters", "")).label : "score";
}

/** Scores share one scale. Losses do not, since those under different segmentations or tags cannot be compared. */
export const drawCurves: Draw = (subject) => {
  const { study, cells, settings } = subject;
  const data = cells.flatMap(({ labels, runs }) =>
    runs.flatMap(({ seed, steps }) =>
      (study.manifest(steps.train)?.curve ?? []).map(({ epoch, seconds, devLoss, devScore = null }) => ({
        name: nameOf(subject, labels),
        seed,
        epoch,
        minutes: seconds / 60,
        devLoss,
        devScore,
      })),
    ),
  );
  if (data.length === 0) return undefined;
  const names = distinct(data, "name");
  const shown = names.slice(0, MAX_PANELS);
  const { frame, panelWidth } = panels(
    subject,
    data.filter(({ name }) => shown.includes(name)),
    PANEL_WIDTH,
  );
  const [field, title] = settings.x === "time" ? ["minutes", "Minutes of training"] : ["epoch", "Epoch"];
  const rest =
    names.length > shown.length ? ` These are the first ${MAX_PANELS} of ${names.length} cells; the data has all.` : "";
  const scored = settings.y !== "loss" && data.every(({ devScore }) => devScore !== null);
  const what = scored
    ? `Dev ${scoreName(subject)} with greedy search, which chooses the weights, with a line for each seed.`
    : "Dev loss a word, with a line for each seed. Each cell has its own scale: the losses cannot be compared.";
  return {
    caption: `${what}${settings.x === "time" ? " Times depend on the machine and on what else it ran." : ""}${rest}`,
    data,
    spec: {
      ...frame,
      ...(scored && { resolve: { axis: { x: "independent", y: "independent" } } }),
      spec: {
        width: panelWidth - MARGIN,
        height: 62,
        mark: { type: "line", strokeWidth: 0.7, color: COLOURS[0], point: { size: 4, color: COLOURS[0] } },
        encoding: {
          x: { field, type: "quantitative", title, scale: { nice: false }, axis: { tickCount: 4, titleFontSize: 8 } },
          y: {
            field: scored ? "devScore" : "devLoss",
            type: "quantitative",
            title: `Dev ${scored ? scoreName(subject) : "loss"}`,
            scale: { zero: false, nice: false, padding: 3 },
            axis: { tickCount: 3, minExtent: 18, titleFontSize: 8, labelFlush: true },
          },
          detail: { field: "seed" },
        },
      },
    },
  };
};
