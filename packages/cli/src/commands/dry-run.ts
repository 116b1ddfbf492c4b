import { canonicalJson, formatDuration, groupBy, plural } from "@morphgrid/common";
import {
  describeOutdated,
  type Experiment,
  estimateTime,
  hashCorpora,
  pendingSteps,
  planExperiment,
  runsLeftOut,
  STEP_KINDS,
} from "@morphgrid/experiments";
import { whole } from "@morphgrid/report/table";
import { kindOf, type Store, stepKeys } from "@morphgrid/store";
import type { Format } from "../options.ts";
import { print, say } from "../output.ts";

/** Shows the cells, and how many of each cell's steps are done. It records nothing. */
export async function dryRun(experiment: Experiment, store: Store, format: Format, models = false): Promise<void> {
  const plan = planExperiment(
    experiment,
    await hashCorpora(experiment, (message) => say(`Not ready to run: ${message}`)),
  );
  const pending = pendingSteps(plan, store, models);
  const outdated = describeOutdated(runsLeftOut(plan.record, store), store);
  if (outdated) say(outdated);
  const toDo = new Set(pending.map(({ key }) => key));
  const estimate = await estimateTime(plan, pending, store);
  const { axes, runs } = plan.record;
  const kinds = STEP_KINDS.filter((kind) => plan.steps.some((step) => step.kind === kind));
  const cells = [...groupBy(runs, (run) => canonicalJson(run.cell)).values()].map((cellRuns) => ({
    cell: cellRuns[0].cell,
    seeds: cellRuns.map((run) => run.seed),
    steps: stepKeys({ runs: cellRuns }).map((key) => ({ key, kind: kindOf(key), done: !toDo.has(key) })),
  }));
  // The score of copying the source belongs to no run.
  const copies = new Set(runs.map((run) => run.steps.copy));
  const total = plan.steps.length;
  const steps = { total, cached: total - pending.length, ran: 0, failed: 0, pending: pending.length };
  const notes = [
    `${plural(cells.length, "cell")}, ${plural(runs.length, "run")}, ${plural(total, "step")}: ${whole(steps.cached)} done, ${whole(pending.length)} to do.`,
  ];
  if (estimate && estimate.seconds > 0) {
    const rest = estimate.unknown > 0 ? ` That leaves out ${plural(estimate.unknown, "run")} unlike any recorded.` : "";
    notes.push(`Training: about ${formatDuration(estimate.seconds)} on ${estimate.device}, one run at a time.${rest}`);
  } else if (pending.some(({ kind }) => kind === "train")) {
    notes.push(
      "No time estimate yet: that needs one finished run of this model size, and without a budget one that converged.",
    );
  }
  print(format, { steps, cells, estimate: estimate ?? null }, () => ({
    columns: [...axes, "seeds", ...kinds].map((title) => ({ title })),
    rows: cells.map((cell) => [
      ...axes.map((axis) => cell.cell[axis]),
      cell.seeds.length > 6 ? plural(cell.seeds.length, "seed") : cell.seeds.join(", "),
      ...kinds.map((kind) => {
        const ofKind = cell.steps.filter((step) => step.kind === kind && !copies.has(step.key));
        const done = ofKind.filter((step) => step.done).length;
        if (ofKind.length === 0) return null;
        return done === ofKind.length ? "done" : done === 0 ? "to do" : `${done} of ${ofKind.length}`;
      }),
    ]),
    notes,
  }));
}
