import { randomUUID } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ifPresent, isClaimed, listFolder, tryClaim } from "@morphgrid/common";
import type { Store } from "./store.ts";

const STOP_FILE = "stop";
/** The folder that `gc` claims. */
export const COLLECTING = "collecting";
const POLL_MS = 250;

/**
 * Marks an experiment as being run until the returned function is called. A request to stop comes
 * as a file, so that it works from another login node, and no process id is ever signalled.
 */
export async function announceCoordinator(store: Store, experiment: string, onStop: () => void): Promise<() => void> {
  const folder = store.path("coordinators", `${experiment}@${randomUUID()}`);
  const claim = tryClaim(folder);
  // We show ourselves before we look for gc, and it does the same, so one of the two always sees the other.
  while (isClaimed(store.path(COLLECTING))) await setTimeout(POLL_MS);
  const timer = setInterval(() => existsSync(join(folder, STOP_FILE)) && onStop(), POLL_MS).unref();
  return () => {
    clearInterval(timer);
    claim?.release();
    rmSync(folder, { recursive: true, force: true });
  };
}

export interface Coordinator {
  experiment: string;
  requestStop(): void;
}

/** The `run` commands that are at work on this store. */
export function liveCoordinators(store: Store): Coordinator[] {
  return listFolder(store.path("coordinators"))
    .filter((name) => isClaimed(store.path("coordinators", name)))
    .map((name) => ({
      experiment: name.split("@")[0],
      requestStop: () => ifPresent(() => writeFileSync(store.path("coordinators", name, STOP_FILE), "")),
    }));
}
