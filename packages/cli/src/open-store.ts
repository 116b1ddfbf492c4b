import { Store } from "@morphgrid/store";
import type { Command } from "commander";

export function storeOf(command: Command): Store {
  return new Store(command.optsWithGlobals().store);
}
