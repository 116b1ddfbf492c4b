import { setTimeout } from "node:timers/promises";
import { cancelSubmissions, dismissPlanner } from "@morphgrid/pipeline";
import { type ExperimentRecord, liveCoordinators, type Store } from "@morphgrid/store";

const PATIENCE_MS = 60_000;

/** Stops an experiment's `run` commands and Slurm jobs. Finished steps and checkpoints stay. */
export async function cancelExperiment(
  store: Store,
  record: ExperimentRecord,
): Promise<{ commands: number; jobs: number }> {
  const running = (): ReturnType<typeof liveCoordinators> =>
    liveCoordinators(store).filter(({ experiment }) => experiment === record.name);
  const commands = running();
  for (const command of commands) command.requestStop();
  // First, so that none of them submits another job behind our back.
  const deadline = Date.now() + PATIENCE_MS;
  while (running().length > 0 && Date.now() < deadline) await setTimeout(100);
  const jobs = await cancelSubmissions(store, record.name);
  dismissPlanner(store, record.name);
  if (running().length > 0)
    throw new Error(`"morphgrid run" was asked to stop, and has not yet done so after a minute.`);
  return { commands: commands.length, jobs };
}
