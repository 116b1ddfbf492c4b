import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy, ifPresent, joinLines, Symbols, sha256 } from "@morphgrid/common";
import { corpusFile, detokenize } from "@morphgrid/corpora";
import {
  knownMetric,
  METRIC_NAMES,
  type Metric,
  type MetricCommand,
  outputScoredBy,
  type Score,
  type ScoringSettings,
  scaleOf,
  scoreByCommand,
  scoreSystem,
  type TokenizerName,
} from "@morphgrid/evaluation";
import { parseQuery } from "@morphgrid/inflection";
import type { Folders, Key, Step } from "@morphgrid/pipeline";
import { countsFile, documentsFile, type Manifest } from "@morphgrid/store";
import { type AnnotatedSentence, asLemmas } from "@morphgrid/tagging";
import { readPart } from "../data/annotate.ts";
import { checkUnchanged, outputFile, readStepLines } from "../steps/files.ts";
import type { OutputKey, TextKind } from "../steps/step.ts";

function readReferences(corpus: string, set: string): string[][] {
  const references: string[][] = [];
  for (let n = 1; existsSync(corpusFile(corpus, set, "reference", n)); n++) {
    references.push(readStepLines(corpusFile(corpus, set, "reference", n)));
  }
  return references;
}

/** A run's main metrics, by default those of translation; or one further metric, whose files go by their hashes. */
export type ScoreSettings = { set: string; copy?: true } & (
  | (Partial<ScoringSettings> & { metrics?: string[] })
  | { metric: string; command?: MetricCommand; programs?: string[] }
);

interface Texts {
  hypothesis: string[];
  references: string[][];
}

interface ScoreInputs {
  testset: Key<"testset">;
  translate?: OutputKey;
  /** The references as lemmas. */
  references?: Key<"lemmatise">;
}

type Inputs = Folders<ScoreInputs>;

/** What a kind of output is scored against. Without a translate step, the source stands in for the output. */
async function readTexts(
  { testset: corpus, translate, references }: Inputs,
  set: string,
  output = "text",
): Promise<Texts> {
  const source = readStepLines(corpusFile(corpus, set, "source"));
  if (output === "text")
    return {
      hypothesis: translate ? readStepLines(outputFile(translate, set)) : source,
      references: readReferences(corpus, set),
    };
  const hypothesis = translate
    ? readStepLines(outputFile(translate, set, output))
    : source.map((line) => parseQuery(line).source);
  if (output === "forms") return { hypothesis, references: readReferences(corpus, set) };
  if (output === "attributes")
    return { hypothesis, references: [source.map((line) => parseQuery(line).attributes.join(" "))] };
  const sentences = (await readPart(corpus, references, set, "target")) as Required<AnnotatedSentence>[];
  return { hypothesis, references: [sentences.map((sentence) => detokenize(asLemmas(sentence)))] };
}

async function scoreMain(
  inputs: Inputs,
  set: string,
  names: string[],
  tokenize: TokenizerName = "13a",
): Promise<Record<string, Score>> {
  const scores: Record<string, Score> = {};
  for (const [output, own] of groupBy(names, outputScoredBy)) {
    const { hypothesis, references } = await readTexts(inputs, set, output);
    const metrics = Object.fromEntries(own.map((name) => [name, knownMetric(name) as Metric]));
    // Lemmas from another annotation are another test.
    const mark = output === "lemmas" ? `lemmas:${sha256(JSON.stringify(references)).slice(0, 8)}|` : "";
    for (const [name, score] of Object.entries(scoreSystem(hypothesis, references, { tokenize }, metrics)))
      scores[name] = { ...score, signature: mark + score.signature };
  }
  return scores;
}

async function scoreSet(
  { settings, paths = {} }: Step<ScoreSettings>,
  inputs: Inputs,
  set: string,
): Promise<Record<string, Score>> {
  if (!("metric" in settings)) return scoreMain(inputs, set, settings.metrics ?? METRIC_NAMES, settings.tokenize);
  const { metric, command } = settings;
  const { hypothesis, references } = await readTexts(inputs, set);
  const source = readStepLines(corpusFile(inputs.testset, set, "source"));
  if (!command) return scoreSystem(hypothesis, references, undefined, { [metric]: knownMetric(metric) as Metric });
  const located = { ...command, files: command.files.map((hash) => paths[hash]) };
  const result = await scoreByCommand(located, { source, hypothesis, reference: references[0] });
  await checkUnchanged(paths);
  return { [metric]: result };
}

function readOutputWords(folder: string, set: string): string[] {
  return ifPresent(() => readFileSync(outputFile(folder, set), "utf8"))?.match(/\S+/g) ?? [];
}

/** Ids may be private. A sentence without one is a document of its own. */
function numberDocuments(ids: readonly string[]): string[] {
  const numbers = new Symbols();
  return ids.map((id, i) => String(numbers.id(id || `\t${i}`)));
}

/** Scores a translate step's outputs or, without one, the source itself: the copy baseline. */
export const score: TextKind<ScoreSettings, ScoreInputs> = {
  version: 3,
  portable: true,
  runsIn: "thread",
  isQuiet: ({ copy }) => Boolean(copy),
  readsInput: ({ copy }) => Boolean(copy),
  // Training must not wait for a tagger that only its scores need, or fail with it.
  joins: ({ translate, references }) => (references ? undefined : translate),
  async perform({ step, inputs, out }) {
    const { set } = step.settings;
    const scores: Manifest["scores"] = [];
    for (const [metric, { value, signature, counts }] of Object.entries(await scoreSet(step, inputs, set))) {
      writeFileSync(join(out, countsFile(set, metric)), joinLines(counts.map((row) => row.join("\t"))));
      scores.push({ testSet: set, metric, value, signature });
    }
    const documents = corpusFile(inputs.testset, set, "documents");
    if (existsSync(documents))
      writeFileSync(join(out, documentsFile(set)), joinLines(numberDocuments(readStepLines(documents))));
    const written = inputs.translate ? readOutputWords(inputs.translate, set) : [];
    const unknownOutputRate =
      written.length > 0 ? (100 * written.filter((word) => word.includes("<unk>")).length) / written.length : undefined;
    const summary = scores.map(
      ({ metric, value }) => `${scaleOf(metric).label} ${value.toFixed(knownMetric(metric) ? 1 : 3)}`,
    );
    // Only systems with equal hashes were tested alike, and can be compared.
    const references = { [set]: sha256(JSON.stringify(readReferences(inputs.testset, set))) };
    return { facts: { references, unknownOutputRate }, scores, summary: summary.join(", ") };
  },
};
