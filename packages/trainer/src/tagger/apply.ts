import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeError, InputError, regroup, sum, withFiles } from "@morphgrid/common";
import { isWord, type TreebankSentence } from "@morphgrid/corpora";
import { analyse, type Lexicon, type Token, withAnalyses } from "@morphgrid/tagging";
import { writeJob } from "../jobs.ts";
import type { JobHooks } from "../worker-process.ts";
import type { RunJob } from "../workers.ts";
import { TaggerEncoder } from "./encode.ts";

const FORMAT = 2;
const WORDS_AT_ONCE = 200_000;

/** A safetensors file starts with the length of its JSON header, where the worker put the lexicon. */
function readLexicon(path: string): Lexicon {
  let notes: { format?: number; lexicon?: Lexicon } = {};
  try {
    const bytes = readFileSync(path);
    const header = JSON.parse(bytes.toString("utf8", 8, 8 + Number(bytes.readBigUInt64LE())));
    notes = JSON.parse(header.__metadata__.morphgrid);
  } catch (error) {
    if ("syscall" in (error as Error)) throw new InputError(describeError(error, path));
  }
  if ((notes.format ?? FORMAT) > FORMAT) throw new InputError(`${path} was written by a newer morphgrid.`);
  if (!notes.lexicon) throw new InputError(`${path} is not a tagger from "morphgrid tag train", or is damaged.`);
  return notes.lexicon;
}

/** A trained tagger and lemmatiser. */
export class Tagger {
  readonly lexicon: Lexicon;
  /** Spent on tagging so far, apart from starting Python and loading the model. */
  seconds = 0;
  readonly #encoder: TaggerEncoder;

  constructor(
    private readonly path: string,
    private readonly runJob: RunJob,
    private readonly hooks?: JobHooks,
  ) {
    this.lexicon = readLexicon(path);
    this.#encoder = new TaggerEncoder(this.lexicon);
  }

  async tag(sentences: readonly (readonly string[])[]): Promise<Token[][]> {
    const words = sum(sentences.map((forms) => forms.length));
    if (words === 0) return sentences.map(() => []);
    return withFiles([], async (folder) => {
      this.#timed(() =>
        this.#encoder.write(
          folder,
          "input",
          sentences.map((forms) => forms.map((form) => [form])),
        ),
      );
      writeJob(folder, { task: "tag", model: resolve(this.path) });
      const { seconds } = await this.runJob<{ seconds: number }>(folder, this.hooks);
      this.seconds += seconds;
      const choices = new Int32Array(new Uint8Array(readFileSync(join(folder, "output.ids"))).buffer);
      const width = choices.length / words;
      let at = 0;
      const next = (form: string): Token => {
        at += width;
        return analyse(this.lexicon, form, choices[at - width], choices.subarray(at - width + 1, at));
      };
      return this.#timed(() => sentences.map((forms) => forms.map(next)));
    });
  }

  /** Tags a stream of sentences in bounded memory, and changes nothing but their words' lemmas and tags. */
  async *tagDocument(batches: AsyncIterable<TreebankSentence[]>): AsyncGenerator<TreebankSentence[]> {
    for await (const sentences of regroup(batches, ({ rows }) => rows.length + 1, WORDS_AT_ONCE)) {
      const tagged = await this.tag(sentences.map(({ rows }) => rows.filter(isWord).map(({ form }) => form)));
      yield sentences.map((sentence, i) => withAnalyses(sentence, tagged[i]));
    }
  }

  #timed<T>(work: () => T): T {
    const started = performance.now();
    const result = work();
    this.seconds += (performance.now() - started) / 1000;
    return result;
  }
}
