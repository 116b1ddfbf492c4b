import { canonicalJson, groupBy, plural } from "@morphgrid/common";
import {
  describeEstimate,
  describeOpen,
  describeOutdated,
  describeSmallTests,
  EXCERPTS,
  type Experiment,
  estimateTime,
  hashCorpora,
  pendingSteps,
  planInStore,
  runsLeftOut,
} from "@morphgrid/experiments";
import { whole } from "@morphgrid/report/table";
import { kindOf, plainRole, type Store, stepKeys } from "@morphgrid/store";
import type { Format } from "../options.ts";
import { print, say } from "../output.ts";

/** Shows the cells, and how many of each cell's steps are done. It records nothing. */
export async function dryRun(experiment: Experiment, store: Store, format: Format, models = false): Promise<void> {
  const plan = planInStore(
    store,
    experiment,
    await hashCorpora(experiment, (message) => say(`Not ready to run: ${message}`)),
  );
  const pending = pendingSteps(plan, store, models);
  const outdated = describeOutdated(runsLeftOut(plan.record, store), store);
  if (outdated) say(outdated);
  const toDo = new Set(pending.map(({ key }) => key));
  const estimate = await estimateTime(plan, pending, store);
  const { axes, runs } = plan.record;
  const provisional = new Set(plan.steps.flatMap((step) => (step.provisional ? step.key : [])));
  // In an empty store, nothing that is open can turn out to be done.
  const mayBeDone = store.keys("steps").length > 0;
  const cells = [...groupBy(runs, (run) => canonicalJson(run.cell)).values()].map((cellRuns) => ({
    cell: cellRuns[0].cell,
    seeds: cellRuns.map((run) => run.seed),
    steps: stepKeys({ runs: cellRuns }).map((key) => ({
      key,
      kind: kindOf(key),
      done: !toDo.has(key),
      open: provisional.has(key),
    })),
  }));
  // The score of copying the source belongs to no run.
  const copies = new Set(
    runs.flatMap(({ steps }) => Object.keys(steps).flatMap((role) => (plainRole(role) === "copy" ? steps[role] : []))),
  );
  const kinds = [...new Set(plan.steps.flatMap(({ key, kind }) => (copies.has(key) || kind in EXCERPTS ? [] : kind)))];
  const total = plan.steps.length;
  const steps = { total, cached: total - pending.length, ran: 0, failed: 0, pending: pending.length };
  const notes = [
    `${plural(cells.length, "cell")}, ${plural(runs.length, "run")}, ${plural(total, "step")}: ${whole(steps.cached)} done, ${whole(pending.length)} to do.`,
    ...describeOpen(plan.record, store),
    ...(mayBeDone && provisional.size > 0
      ? ["Open steps depend on that. They count as to do, but may turn out to be done."]
      : []),
  ];
  if (estimate) notes.push(describeEstimate(estimate), ...describeSmallTests(plan.record, store));
  print(format, { steps, cells, open: plan.open, estimate: estimate ?? null }, () => ({
    columns: [...axes, "seeds", ...kinds].map((title) => ({ title })),
    rows: cells.map((cell) => [
      ...axes.map((axis) => cell.cell[axis]),
      cell.seeds.length > 6 ? plural(cell.seeds.length, "seed") : cell.seeds.join(", "),
      ...kinds.map((kind) => {
        const ofKind = cell.steps.filter((step) => step.kind === kind && !copies.has(step.key));
        const done = ofKind.filter((step) => step.done).length;
        if (ofKind.length === 0) return null;
        if (mayBeDone && ofKind.some((step) => step.open)) return "open";
        return done === ofKind.length ? "done" : done === 0 ? "to do" : `${done} of ${ofKind.length}`;
      }),
    ]),
    notes,
  }));
}
