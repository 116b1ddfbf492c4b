import { describeError, errorCode, InputError, Interrupted, morphgridVersion } from "@morphgrid/common";
import { Command, CommanderError } from "commander";
import { EXIT, say } from "./output.ts";

/** The commands of each module. Only the one that is used is loaded, so that filters start quickly. */
const COMMANDS: [names: string, load: () => Promise<{ addCommands(program: Command): void }>][] = [
  ["init", () => import("./commands/init.ts")],
  ["run", () => import("./commands/run.ts")],
  ["status logs cancel", () => import("./commands/status.ts")],
  ["results compare report", () => import("./commands/results.ts")],
  ["analyse", () => import("./commands/analyse.ts")],
  ["export import gc", () => import("./commands/store.ts")],
  ["translate", () => import("./commands/translate.ts")],
  ["model", () => import("./commands/model.ts")],
  ["inflect", () => import("./commands/inflect.ts")],
  ["generate", () => import("./commands/generate.ts")],
  ["score", () => import("./commands/score.ts")],
  ["segment", () => import("./commands/segment/index.ts")],
  ["tag", () => import("./commands/tag.ts")],
  ["corpus", () => import("./commands/corpus.ts")],
  ["align", () => import("./commands/align.ts")],
  ["job", () => import("./commands/job.ts")],
  ["doctor", () => import("./commands/doctor.ts")],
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
      .addHelpText("after", "\nExample:\n  morphgrid run demo\n  morphgrid help run")
      .exitOverride();
    const named = COMMANDS.filter(([names]) => names.split(" ").includes(process.argv[2]));
    for (const [, load] of named.length > 0 ? named : COMMANDS) (await load()).addCommands(program);
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
