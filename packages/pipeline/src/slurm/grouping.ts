import { groupBy } from "@morphgrid/common";
import { type Catalogue, hasTrait } from "../kinds.ts";
import type { Step } from "../step.ts";

/**
 * A step joins the job of the input that its kind names, so that a chain queues once. Any other step gets a job of its
 * own, and so does one that needs something which is submitted after that job.
 */
export function groupIntoJobs(kinds: Catalogue, steps: readonly Step[], runsPerJob = 1): Step[][] {
  /** The position of the first step in each step's job. */
  const leaders = new Map<string, number>();
  for (const [position, { key, kind, inputs }] of steps.entries()) {
    const wanted = leaders.get(kinds[kind].joins?.(inputs) ?? "") ?? position;
    const inTime = Object.values(inputs).every((input) => (leaders.get(input) ?? -1) <= wanted);
    leaders.set(key, inTime ? wanted : position);
  }
  const jobs = [...groupBy(steps, (step) => leaders.get(step.key)).values()];
  return runsPerJob > 1 ? inOrderOfNeed(joinRuns(kinds, jobs, runsPerJob)) : jobs;
}

function joinRuns(kinds: Catalogue, jobs: readonly Step[][], runsPerJob: number): Step[][] {
  const isRun = ([first]: Step[]): boolean => hasTrait(kinds, first, "sharesJob");
  const together = groupBy([...jobs.filter(isRun).entries()], ([i]) => Math.floor(i / runsPerJob));
  return [
    ...jobs.filter((job) => !isRun(job)),
    ...[...together.values()].map((runs) => runs.flatMap(([, job]) => job)),
  ];
}

/** A job names those that it waits for, so they must be submitted before it. */
function inOrderOfNeed(jobs: readonly Step[][]): Step[][] {
  const jobOf = new Map(jobs.flatMap((job) => job.map(({ key }) => [key, job])));
  const [seen, ordered] = [new Set<Step[]>(), [] as Step[][]];
  function visit(job: Step[] | undefined): void {
    if (!job || seen.has(job)) return;
    seen.add(job);
    for (const input of job.flatMap((step) => Object.values(step.inputs))) visit(jobOf.get(input));
    ordered.push(job);
  }
  for (const job of jobs) visit(job);
  return ordered;
}
