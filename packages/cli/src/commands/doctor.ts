import { checkInstallation } from "@morphgrid/experiments";
import { ensurePython } from "@morphgrid/trainer";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, type Format, formatOption } from "../options.ts";
import { EXIT, print, say } from "../output.ts";

export function addCommands(program: Command): void {
  addCommand(program, "doctor", "show what is installed", "doctor --install", "doctor --gpu")
    .option("--install", "make the worker's Python environment now, if it is not there")
    .option("--gpu", "compare each GPU's fast path with the plain one, and say which training will use")
    .addOption(formatOption())
    .action(async (flags: { install?: boolean; gpu?: boolean; format: Format }, command: Command) => {
      if (flags.install || flags.gpu) await ensurePython(say);
      const checks = await checkInstallation(storeOf(command), flags.gpu);
      print(flags.format, checks, () => ({
        columns: [{ title: "part" }, { title: "status" }, { title: "detail" }],
        rows: checks.map(({ part, status, detail }) => [part, status, detail]),
      }));
      if (checks.some(({ status }) => status === "fault")) process.exitCode = EXIT.failed;
    });
}
