import { describeError, errorCode, InputError, Interrupted, morphgridVersion } from "@morphgrid/common";
import { Command, CommanderError } from "commander";
import { addAlignCommands } from "./commands/align.ts";
import { addCorpusCommands } from "./commands/corpus.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addInitCommand } from "./commands/init.ts";
import { addJobCommands } from "./commands/job.ts";
import { addResultCommands } from "./commands/results.ts";
import { addRunCommands } from "./commands/run.ts";
import { addScoreCommand } from "./commands/score.ts";
import { addSegmentCommands } from "./commands/segment.ts";
import { addStatusCommands } from "./commands/status.ts";
import { addStoreCommands } from "./commands/store.ts";
import { addTranslateCommand } from "./commands/translate.ts";
import { EXIT, say } from "./output.ts";

const COMMANDS = [
  addInitCommand,
  addRunCommands,
  addStatusCommands,
  addResultCommands,
  addStoreCommands,
  addTranslateCommand,
  addScoreCommand,
  addSegmentCommands,
  addCorpusCommands,
  addAlignCommands,
  addJobCommands,
  addDoctorCommand,
];

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof Interrupted) return EXIT.interrupted;
  say(process.env.MORPHGRID_DEBUG && error instanceof Error ? String(error.stack) : `error: ${describeError(error)}`);
  return error instanceof InputError ? EXIT.usage : EXIT.failed;
}

export async function main(): Promise<void> {
  // A reader such as `head` may close the pipe once it has what it wants.
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : exitCodeOf(error)));
  // Training must go on although its messages cannot be written.
  process.stderr.on("error", () => {});
  try {
    const program = new Command("morphgrid")
      .description("Find out which strategy translates best into a morphologically rich language.")
      .version(morphgridVersion())
      .option("--store <folder>", "where steps and results are kept", ".morphgrid")
      .configureHelp({ showGlobalOptions: true })
      .exitOverride();
    for (const addCommands of COMMANDS) addCommands(program);
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
