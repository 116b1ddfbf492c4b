import { spawn } from "node:child_process";
import { mkdirSync, openSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { liveCoordinators, type Store } from "@morphgrid/store";

/** Starts this very command again without `--detach`, in a session of its own. Returns its log's path. */
export async function continueInBackground(store: Store, experiment: string): Promise<string> {
  const path = store.path("logs", `${experiment}.log`);
  mkdirSync(store.path("logs"), { recursive: true });
  const log = openSync(path, "a");
  const args = process.argv.slice(1).filter((argument) => argument !== "--detach");
  const child = spawn(process.execPath, args, { detached: true, stdio: ["ignore", log, log] });
  // Until it has announced itself, "cancel" would not find it.
  const announced = (): boolean => liveCoordinators(store).some((coordinator) => coordinator.experiment === experiment);
  while (child.exitCode === null && child.signalCode === null && !announced()) await setTimeout(50);
  child.unref();
  return path;
}
