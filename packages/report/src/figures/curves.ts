import { COLOURS, type Draw, distinct, nameOf, panels } from "./figure.ts";

const MAX_PANELS = 24;
const PANEL_WIDTH = 115;
/** What a panel's axis and the gap after it take. */
const MARGIN = 42;

/** Each cell has its own scale, since losses under different segmentations or tags cannot be compared. */
export const drawCurves: Draw = (subject) => {
  const { study, cells, settings } = subject;
  const data = cells.flatMap(({ labels, runs }) =>
    runs.flatMap(({ seed, steps }) =>
      (study.manifest(steps.train)?.curve ?? []).map(({ epoch, seconds, devLoss }) => ({
        name: nameOf(subject, labels),
        seed,
        epoch,
        minutes: seconds / 60,
        devLoss,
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
  return {
    caption: `Dev loss a word, with a line for each seed. Each cell has its own scale: the losses cannot be compared.${settings.x === "time" ? " Times depend on the machine and on what else it ran." : ""}${rest}`,
    data,
    spec: {
      ...frame,
      spec: {
        width: panelWidth - MARGIN,
        height: 62,
        mark: { type: "line", strokeWidth: 0.7, color: COLOURS[0] },
        encoding: {
          x: { field, type: "quantitative", title, scale: { nice: false }, axis: { tickCount: 4, titleFontSize: 8 } },
          y: {
            field: "devLoss",
            type: "quantitative",
            title: "Dev loss",
            scale: { zero: false, nice: false, padding: 3 },
            axis: { tickCount: 3, minExtent: 18, titleFontSize: 8, labelFlush: true },
          },
          detail: { field: "seed" },
        },
      },
    },
  };
};
