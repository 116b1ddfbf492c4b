import { InputError, plural } from "@morphgrid/common";
import {
  type Corpus,
  checkBitext,
  type Languages,
  openCorpus,
  type Pair,
  readTestSet,
  SIDES,
  writeAligned,
} from "@morphgrid/corpora";
import { describeStatistics, findingsTable } from "@morphgrid/report";
import type { Command } from "commander";
import { type CorpusFlags, inputOf, language, withInputFiles, withLanguages } from "../corpus-options.ts";
import { addCommand, type Format, formatOption } from "../options.ts";
import { EXIT, print, say } from "../output.ts";
import { lettersOption } from "./segment/flags.ts";

interface OutFlags extends Languages {
  out: string;
  force?: boolean;
}

function withOut(command: Command): Command {
  return withLanguages(command)
    .requiredOption("--out <prefix>", "writes PREFIX.SOURCE and PREFIX.TARGET")
    .option("--force", "replace those files");
}

async function convert(corpus: Corpus, { out, source, target, force }: OutFlags): Promise<void> {
  const paths = { source: `${out}.${source}`, target: `${out}.${target}` };
  say(`Wrote ${plural(await writeAligned(corpus, paths, force), "pair")} to ${paths.source} and ${paths.target}.`);
}

async function check(
  files: string[],
  flags: CorpusFlags & { dev?: string[]; test?: string[]; letters?: string; format: Format },
): Promise<void> {
  const read = async (given?: string[]): Promise<Pair[] | undefined> =>
    given && readTestSet(await openCorpus(inputOf(given), flags));
  const [bitext] = (await openCorpus(inputOf(files, flags), flags)).bitexts;
  const report = await checkBitext(bitext, { dev: await read(flags.dev), test: await read(flags.test) }, flags);
  if (report.pairs === 0) throw new InputError(`${bitext.name}: holds no sentence pairs.`);
  const measured = Boolean(flags.dev ?? flags.test);
  const notes = [
    `${plural(report.pairs, "pair")}${report.findings.length === 0 ? ", and nothing to report" : ""}.`,
    ...SIDES.map((side) => `${flags[side]}: ${describeStatistics(report[side], measured)}.`),
  ];
  if (flags.format === "text" && report.findings.length === 0) console.log(notes.join("\n"));
  else print(flags.format, report, () => ({ ...findingsTable(report.findings), notes }));
  if (report.findings.some(({ severity }) => severity === "error")) process.exitCode = EXIT.failed;
}

export function addCommands(program: Command): void {
  const checking = "corpus check train.en train.fi --source en --target fi";
  const corpus = addCommand(program, "corpus", "check, convert and pivot corpora", checking);

  withLanguages(
    withInputFiles(
      addCommand(corpus, "check", "look for shifted lines, wrong languages, broken text and more", checking),
    ),
  )
    .option("--dev <files...>", "a dev set, to look for overlap and unseen words")
    .option("--test <files...>", "likewise")
    .addOption(lettersOption())
    .addOption(formatOption())
    .action(check);

  const converting = "corpus convert memory.tmx.gz --source en --target sw --out train";
  withOut(
    withInputFiles(addCommand(corpus, "convert", "write a corpus of any format as line-aligned text", converting)),
  ).action(async (files: string[], flags: CorpusFlags & OutFlags) =>
    convert(await openCorpus(inputOf(files, flags), flags), flags),
  );

  const pivoting = "corpus pivot --via en --first en-fi.tsv --second en-tr.tsv --source fi --target tr --out train";
  withOut(addCommand(corpus, "pivot", "join two corpora through the language that they share", pivoting))
    .requiredOption("--via <language>", "the shared language, which comes first in both", language)
    .requiredOption("--first <files...>", "from that language into --source")
    .requiredOption("--second <files...>", "from that language into --target")
    .action(async (flags: OutFlags & { via: string; first: string[]; second: string[] }) =>
      convert(
        await openCorpus({ pivot: flags.via, corpora: [inputOf(flags.first), inputOf(flags.second)] }, flags),
        flags,
      ),
    );
}
