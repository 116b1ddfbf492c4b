import { InputError, joinLines, plural } from "@morphgrid/common";
import { canonical, languageSchema, readColumns, tokenizerFor } from "@morphgrid/corpora";
import { analyseOutput, countForms, defaultTokenizer, morphologyOf } from "@morphgrid/evaluation";
import {
  ANNOTATORS,
  findRun,
  matchRuns,
  readFusionRules,
  shippedFusionRules,
  validate,
  withWorker,
} from "@morphgrid/experiments";
import type { Device } from "@morphgrid/pipeline";
import { analysisTables, type NamedTable, onSet, TABLE_FORMATS } from "@morphgrid/report";
import { type Analysed, analysesOf, cellsOf, type Study, withDifferences } from "@morphgrid/results";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import { type Command, Option } from "commander";
import { storeOf } from "../open-store.ts";
import { openStudy } from "../open-study.ts";
import {
  addCommand,
  choiceOption,
  deviceOption,
  type Format,
  formatOption,
  RESULTS_HELP,
  testSetOption,
} from "../options.ts";
import { say, write } from "../output.ts";
import { lettersOption, openModel, trustOption } from "./segment/flags.ts";

const TAG_SOURCES = ["tagger", "analyser", "analyses"] as const;
const TABLES = [
  "errors",
  "differences",
  "length",
  "frequency",
  "pos",
  "feature",
  "synthesis",
  "fusion",
  "regression",
  "accuracy",
];

interface FileFlags extends Partial<Record<(typeof TAG_SOURCES)[number], string>> {
  hyp?: string[];
  ref?: string;
  language?: string;
  letters?: string;
  train?: string[];
  wordList?: string[];
  segmenter?: string;
  fusion?: string;
  trust?: boolean;
}

interface Flags extends FileFlags {
  on: string;
  table?: string;
  device: Device;
  format: Format;
}

async function annotate(texts: string[][], language: string, flags: Flags): Promise<AnnotatedSentence[][]> {
  const from = TAG_SOURCES.find((name) => flags[name]);
  const tokenize = tokenizerFor(flags.letters);
  if (!from) return texts.map((lines) => lines.map(tokenize));
  return withWorker({ device: flags.device, say }, async (runJob) => {
    const sentences = await (await ANNOTATORS[from](flags[from] as string, language, runJob))(texts.flat(), tokenize);
    return texts.map(({ length }) => sentences.splice(0, length));
  });
}

async function analyseFiles(flags: Flags): Promise<Analysed[]> {
  const { hyp, ref, train, wordList } = flags;
  if (!hyp || !ref || !flags.language)
    throw new InputError("Name an experiment or a run, or give --hyp, --ref and --language.");
  const language = validate(languageSchema, flags.language, () => "--language");
  const tagged = TAG_SOURCES.some((name) => flags[name]);
  if (flags.fusion && !tagged) throw new InputError("--fusion needs tags: add --tagger.");
  const texts = (await readColumns([ref, ...hyp])).map((lines) => lines.map(canonical));
  if (texts[0].length === 0) throw new InputError(`${ref} is empty.`);
  const rules = flags.fusion ?? shippedFusionRules(language);
  const segmenter = flags.segmenter ? await openModel(flags.segmenter, flags) : undefined;
  const yardsticks = {
    language,
    tokenize: defaultTokenizer(language),
    frequencies: train && (await countForms(train, language, tokenizerFor(flags.letters))),
    wordList: wordList && (await countForms(wordList, language, tokenizerFor(flags.letters))),
    ...morphologyOf(segmenter, rules ? await readFusionRules(rules) : undefined),
  };
  const [references, ...outputs] = await annotate(texts, language, flags);
  await segmenter?.prepare?.(references.flatMap(({ words }) => words));
  const systems = outputs.map((output, i) => ({
    labels: { system: hyp[i] },
    fixed: true,
    analyses: [analyseOutput(output, references, yardsticks)],
  }));
  return withDifferences(systems, systems[0].labels);
}

/** An experiment's results, or a single run's. */
async function openRuns(given: string, testSet: string, command: Command): Promise<Study> {
  const store = storeOf(command);
  const matches = store.findExperiment(given) ? [] : matchRuns(store.runs(), given);
  if (matches.length === 0) return openStudy(given, testSet, command);
  const run = findRun(matches, given);
  const study = await openStudy(run.name.split("/")[0], testSet, command);
  return { ...study, record: { ...study.record, runs: study.record.runs.filter(({ name }) => name === run.name) } };
}

function formatTables(all: NamedTable[], systems: Analysed[], { table: wanted, format }: Flags): string {
  if (format === "json")
    return `${JSON.stringify(systems, (key, value) => (key === "blocks" ? undefined : value), 2)}\n`;
  const tables = all.filter(({ name, dataOnly }) => (wanted ? name === wanted : !dataOnly));
  if (tables.length === 0)
    throw new InputError(
      `The table "${wanted}" would be empty: it needs tags, training text, larger groups of words or, for differences, a baseline and two seeds.`,
    );
  if (format === "csv" && !wanted)
    throw new InputError(`CSV holds one table. Add --table, with one of ${all.map(({ name }) => name).join(", ")}.`);
  const mark = { text: "", csv: "", markdown: "## ", latex: "% " }[format];
  const texts = tables.map(
    ({ heading, table }) => (wanted ? "" : joinLines([mark + heading, ""])) + TABLE_FORMATS[format](table),
  );
  return texts.join("\n");
}

async function analyse(given: string | undefined, flags: Flags, command: Command): Promise<void> {
  if (given === undefined) {
    const systems = await analyseFiles(flags);
    return write(formatTables(analysisTables(["system"], systems, "chrf++"), systems, flags));
  }
  const stray = command.options.find((option) => option.helpGroupHeading && option.attributeName() in flags);
  if (stray)
    throw new InputError(
      `${stray.long} is for files. For an experiment, set annotation and analysis in its file, and run it again.`,
    );
  const study = await openRuns(given, flags.on, command);
  const systems = withDifferences(analysesOf(study), study.record.baseline);
  if (systems.length === 0)
    throw new InputError(`Nothing of ${given} is analysed yet. "morphgrid run" analyses each run as it finishes.`);
  const absent = cellsOf(study.record).length - systems.length;
  if (absent > 0) say(`This leaves out ${plural(absent, "cell")} with no analysis yet.`);
  const tables = analysisTables(study.record.axes, systems, study.record.metric);
  await write(
    formatTables(
      tables.map((own) => ({ ...own, table: onSet(study, own.table) })),
      systems,
      flags,
    ),
  );
}

export function addCommands(program: Command): void {
  const tagSource = (flags: string, description: string, name: string): Option =>
    new Option(flags, description).conflicts(TAG_SOURCES.filter((other) => other !== name));
  addCommand(
    program,
    "analyse",
    "show what kinds of error an experiment, a run or any system's output has",
    "analyse demo",
    "analyse --hyp a.tr b.tr --ref test.tr --language tr --train train.tr --tagger tr.tagger",
  )
    .argument("[what]", `a run, ${RESULTS_HELP}`)
    .addOption(testSetOption())
    .addOption(choiceOption("--table <name>", "print this table alone", TABLES))
    .addOption(formatOption())
    .addOption(deviceOption())
    .optionsGroup("For the output of other toolkits:")
    .option("--hyp <files...>", "one file for each system")
    .option("--ref <file>", "the reference")
    .option("--language <code>", "theirs, such as tr")
    .option("--train <files...>", "the target side of the training text, for word frequencies")
    .option("--word-list <files...>", "words that exist: lists, or any text")
    .addOption(tagSource("--tagger <model>", 'for lemmas and tags; from "tag train"', "tagger"))
    .addOption(tagSource("--analyser <file>", "or an Apertium analyser", "analyser"))
    .addOption(tagSource("--analyses <file>", "or its saved output", "analyses"))
    .option("--segmenter <model>", "its pieces count as morphemes (default: tags are counted)")
    .addOption(lettersOption())
    .addOption(trustOption())
    .option("--fusion <file>", "paradigms; those of Spanish come with morphgrid")
    .action(analyse);
}
