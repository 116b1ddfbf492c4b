import { InputError, joinLines, plural, readBytes, readLines } from "@morphgrid/common";
import {
  arpaFile,
  describeCounts,
  findExperiment,
  findGenerating,
  generatingRuns,
  openGenerator,
  openLogLinear,
  type Plan,
  phraseSteps,
  phrasesFor,
  prepareSteps,
  readerFor,
  readSource,
  withWorker,
} from "@morphgrid/experiments";
import { listFeatures, PHRASE_FORMATS, type PhraseLimits, writePhraseTables } from "@morphgrid/inflection";
import { generationTable, onSet, readGeneration, whole } from "@morphgrid/report";
import { findSet, studyOn } from "@morphgrid/results";
import { type RunRecord, runOn, type Store, storeArchive } from "@morphgrid/store";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import {
  addCommand,
  choiceOption,
  count,
  EXPERIMENT_HELP,
  type Format,
  formatOption,
  setOption,
  testSetOption,
} from "../options.ts";
import { print, say, write } from "../output.ts";
import { withProgress } from "../progress.ts";
import { stopSignal } from "../signals.ts";

interface SourceFlags {
  source: string;
  conllu?: string;
}

/** Plans an experiment, and runs the steps that `choose` names. No translator is trained. */
async function prepare(given: string, command: Command, choose: (plan: Plan) => string[]): Promise<[Store, Plan]> {
  const store = storeOf(command);
  const experiment = await findExperiment(store, given, command.opts().set ?? [], say);
  return [
    store,
    await withProgress((observe) => prepareSteps(experiment, choose, { store, observe, signal: stopSignal() })),
  ];
}

async function prepareCell(
  command: Command,
  stepsOf = ({ steps }: RunRecord): string[] => [steps.generatorTags ?? [], steps.generator].flat(),
): Promise<[Store, RunRecord]> {
  const [given, cell] = command.args;
  const [store, plan] = await prepare(given, command, (own) => stepsOf(findGenerating(own, cell)));
  return [store, findGenerating(plan, cell)];
}

async function readSources(
  store: Store,
  run: RunRecord,
  { source, conllu }: SourceFlags,
): Promise<AnnotatedSentence[]> {
  const lines = await readLines(source);
  return withWorker({ say }, (runJob) => readSource(store, run, "generatorTags", lines, conllu, runJob));
}

async function evaluate(given: string, flags: { on: string; format: Format }, command: Command): Promise<void> {
  const [store, { record }] = await prepare(given, command, (plan) => {
    const set = findSet(plan.record, flags.on);
    return generatingRuns(plan).flatMap((run) => runOn(set, run).steps.assessment);
  });
  const study = studyOn(storeArchive(store, record), flags.on);
  const results = readGeneration(study);
  print(flags.format, results, () => onSet(study, generationTable(record.axes, results)));
}

async function apply(this: Command): Promise<void> {
  const flags = this.opts<Partial<SourceFlags> & { input: string }>();
  const [store, run] = await prepareCell(this);
  const [generator, lines] = [await openGenerator(store, run), await readLines(flags.input)];
  const { source } = flags;
  if (generator.readsSource && source === undefined)
    throw new InputError("This model reads the source too: add --source FILE.");
  const sources =
    source === undefined
      ? lines.map(() => ({ words: [], spaces: [""] }))
      : await readSources(store, run, { ...flags, source });
  if (sources.length !== lines.length)
    throw new InputError(`${source} has ${plural(sources.length, "line")}, but the stems have ${lines.length}.`);
  const { spell, tokenize } = readerFor(store, run);
  await write(joinLines(lines.map((line, i) => generator.generate(spell(line), sources[i], tokenize))));
  say(`Done: ${describeCounts(generator.counts)}.`);
}

async function features(this: Command): Promise<void> {
  const flags = this.opts<{ affixes: number; top: number; format: Format }>();
  const listing = listFeatures(await openLogLinear(...(await prepareCell(this))), flags.top).slice(0, flags.affixes);
  print(flags.format, listing, () => ({
    columns: [{ title: "affix" }, { title: "words", format: whole }, { title: "strongest source features" }],
    rows: listing.map(({ category, affix, count, features }) => [
      `${category} ${affix}`.trim(),
      count,
      features.map(({ feature }) => feature).join(", "),
    ]),
  }));
}

async function phrases(this: Command): Promise<void> {
  const flags = this.opts<SourceFlags & PhraseLimits & { out: string; decoder: keyof typeof PHRASE_FORMATS }>();
  const [store, run] = await prepareCell(this, phraseSteps);
  const inputs = await readSources(store, run, flags);
  const { ordinary, synthetic } = writePhraseTables(
    flags.out,
    await phrasesFor(store, run, inputs, flags),
    flags.decoder,
  );
  say(
    `Wrote ${plural(inputs.length, "table")} to ${flags.out}: ${whole(ordinary)} ordinary and ${whole(synthetic)} synthetic phrases.`,
  );
}

async function arpa(this: Command): Promise<void> {
  for await (const bytes of readBytes(arpaFile(...(await prepareCell(this))))) await write(bytes);
}

export function addCommands(program: Command): void {
  const generate = addCommand(
    program,
    "generate",
    "use the models that inflect stems, without training a translator",
    "generate evaluate study.yaml",
  );
  const add = (name: string, description: string, example: string): Command =>
    addCommand(generate, name, description, `generate ${name} study.yaml${example}`)
      .argument("<experiment>", EXPERIMENT_HELP)
      .addOption(setOption());
  const addForCell = (...texts: Parameters<typeof add>): Command =>
    add(...texts).argument("[cell]", "its labels, if several cells have a generator");
  const conllu = ["--conllu <file>", "the source sentences with their tags and trees"] as const;

  add("evaluate", "score each cell's generator on stemmed references", " --on dev")
    .addOption(testSetOption())
    .addOption(formatOption())
    .action(evaluate);

  addForCell("apply", "inflect stems, line for line", " dyer --source test.en < stems.fi")
    .option("--input <file>", "- is standard input", "-")
    .option("--source <file>", "the sentences that the stems translate")
    .option(...conllu)
    .action(apply);

  addForCell("features", "list the strongest source features for each affix", " dyer --top 3")
    .option("--affixes <n>", "how many, the commonest first", count, 40)
    .option("--top <n>", "features for each", count, 5)
    .addOption(formatOption())
    .action(features);

  addForCell(
    "phrases",
    "write a phrase table with synthetic phrases for each sentence",
    " dyer --source test.en --out tables",
  )
    .requiredOption("--source <file>", "the sentences to translate")
    .requiredOption("--out <folder>", "a new folder")
    .option(...conllu)
    .addOption(choiceOption("--decoder <name>", "whose format to write", Object.keys(PHRASE_FORMATS)).default("moses"))
    .option("--longest <words>", "of a phrase, on each side", count, 5)
    .option("--translations <n>", "of each source phrase, ordinary and synthetic each", count, 20)
    .action(phrases);

  addForCell("arpa", "print the language model that picks a CRF's forms", " crf > words.arpa").action(arpa);
}
