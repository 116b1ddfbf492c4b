import { findRun } from "@morphgrid/experiments";
import type { RunRecord, Store } from "@morphgrid/store";
import type { Command } from "commander";
import { storeOf } from "./open-store.ts";

export function openRun(given: string, command: Command): [Store, RunRecord] {
  const store = storeOf(command);
  return [store, findRun(store.runs(), given)];
}
