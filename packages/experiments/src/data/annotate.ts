import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plural, readBytes, readJson, sum, writeJson, writeStreamAtomically } from "@morphgrid/common";
import { corpusFile, type FileRef, lettersIn, type Side, tokenizerFor, tokenizerIn } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import {
  Analyser,
  type AnnotatedSentence,
  type Annotator,
  formatAnnotated,
  fromAnalyser,
  fromStream,
  fromVoikko,
  onOurWords,
  readAnnotated,
  readSupplied,
  UNKNOWN_WORD,
} from "@morphgrid/tagging";
import { annotatedFile, type JobHooks, MODEL_FILE, type RunJob, Tagger } from "@morphgrid/trainer";
import { checkUnchanged, readPortions, readStepLines } from "../steps/files.ts";
import type { WorkerKind } from "../steps/step.ts";
import { locateFile } from "./tagger.ts";

export interface AnnotateSettings {
  side: Side;
  language: string;
  from: "tagger" | "analyser" | "analyses" | "voikko" | "conllu";
  /** Local ones by their hashes. None, if the input `tagger` has the model. */
  files: FileRef[];
  /** What identifies its library and dictionaries. */
  voikko?: string;
}

/** The step keeps its tagger, analyser or analyses, so that it can annotate new text later. */
const ANNOTATOR = "annotator";
const ANNOTATOR_SETTINGS = "annotator.json";

type Open = (path: string, language: string, runJob: RunJob, hooks?: JobHooks) => Promise<Annotator>;

export const ANNOTATORS: Record<Exclude<AnnotateSettings["from"], "conllu">, Open> = {
  async tagger(path, _, runJob, hooks) {
    const tagger = new Tagger(path, runJob, hooks);
    return onOurWords((sentences) => tagger.tag(sentences));
  },
  analyser: async (path) => fromAnalyser(await Analyser.read(path)),
  analyses: fromStream,
  voikko: async () => fromVoikko(),
};

/** What annotated a step's text, ready for more. Supplied CoNLL-U has nothing to say about new text. */
export async function openAnnotator(folder: string, runJob: RunJob, hooks?: JobHooks): Promise<Annotator | undefined> {
  const { from, language, letters } = readJson<AnnotateSettings & { letters?: string }>(
    join(folder, ANNOTATOR_SETTINGS),
  );
  if (from === "conllu") return undefined;
  const annotator = await ANNOTATORS[from](join(folder, ANNOTATOR), language, runJob, hooks);
  const own = tokenizerFor(letters);
  return (lines, tokenize = own) => annotator(lines, tokenize);
}

/** One side of a part of a corpus: from the step that tagged it, if one did. */
export async function readPart(
  corpus: string,
  annotation: string | undefined,
  part: string,
  side: Side,
): Promise<AnnotatedSentence[]> {
  if (!annotation) return readStepLines(corpusFile(corpus, part, side)).map(tokenizerIn(corpus));
  const batches: AnnotatedSentence[][] = [];
  for await (const sentences of readAnnotated(annotatedFile(annotation, part))) batches.push(sentences);
  return batches.flat();
}

export const annotate: WorkerKind<AnnotateSettings, { corpus: Key<"data" | "mix">; tagger?: Key<"tagger"> }> = {
  version: 3,
  changed: "words follow Unicode's rules, and a compound has the class of its last part",
  portable: false,
  runsIn: "worker",
  resumes: false,
  readsInput: ({ from }) => from !== "tagger",
  isIdle: ({ from }) => from !== "tagger",
  async perform({ step, inputs, out }, runJob, hooks) {
    const { side, language, from, files } = step.settings;
    const paths = inputs.tagger ? [join(inputs.tagger, MODEL_FILE)] : [];
    for (const file of files) paths.push(await locateFile(step, file, hooks));
    // The progress of each tagging job would say nothing of the step's.
    const quiet = { signal: hooks.signal };
    const annotator = await (from === "conllu"
      ? readSupplied(paths)
      : ANNOTATORS[from](paths[0], language, runJob, quiet));
    if (from !== "conllu" && paths.length > 0) await writeStreamAtomically(join(out, ANNOTATOR), readBytes(paths[0]));
    writeJson(join(out, ANNOTATOR_SETTINGS), { from, language, letters: lettersIn(inputs.corpus) });
    const tokenize = tokenizerIn(inputs.corpus);

    const facts = { words: 0, unknownWords: 0 };
    for (const part of ["train", "dev"]) {
      writeFileSync(annotatedFile(out, part), "");
      for await (const lines of readPortions(corpusFile(inputs.corpus, part, side), hooks.signal)) {
        const sentences = await annotator(lines, tokenize);
        appendFileSync(annotatedFile(out, part), formatAnnotated(sentences));
        facts.words += sum(sentences.map(({ words }) => words.length));
        facts.unknownWords += sum(
          sentences.map(({ analyses }) => analyses.filter(({ upos }) => upos === UNKNOWN_WORD).length),
        );
      }
    }
    await checkUnchanged(step.paths ?? {});
    const unknown = `, ${((100 * facts.unknownWords) / facts.words).toFixed(1)}% of them unknown to the analyser`;
    return { facts, summary: plural(facts.words, "word") + (facts.unknownWords > 0 ? unknown : "") };
  },
};
