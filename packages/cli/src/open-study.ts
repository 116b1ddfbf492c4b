import { InputError } from "@morphgrid/common";
import { findArchives } from "@morphgrid/experiments";
import { type Study, studyOn } from "@morphgrid/results";
import type { Command } from "commander";
import { storeOf } from "./open-store.ts";
import { say } from "./output.ts";

export async function openStudy(given: string, testSet: string, command: Command): Promise<Study> {
  const found = await findArchives(storeOf(command), given, say);
  if (found.length > 1) throw new InputError(`${given} holds several exports. Name one, such as ${found[0].folder}.`);
  return studyOn(found[0].archive, testSet);
}
