import { join } from "node:path";
import {
  foldCase,
  groupBy,
  readJson,
  seededRandom,
  shuffle,
  writeJson,
  writeStreamAtomically,
} from "@morphgrid/common";
import { type AlignmentModel, formatAligner, loadAligner, trainAligner, type WordPair } from "@morphgrid/corpora";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { Chooser, ChooserKind, TrainingData } from "../chooser.ts";
import type { Entry, Lexicon } from "../lexicon.ts";
import type { Slot } from "../representations.ts";
import { addFrequencies, type SavedWeights, softmax, Weights } from "../weights.ts";
import { learnClasses } from "./classes.ts";
import { contextOf } from "./context.ts";

const MODEL_FILE = "loglinear.json";
const ALIGNER_FILE = "aligner.jsonl";
const CLASSES = 100;
/** Below the aligner's usual one, since a stem that is linked with nothing gets no inflection. */
const NULL_CHANCE = 0.01;

/** A stem's inflections, each in its commonest spelling. */
interface Paradigm {
  entries: Entry[];
  counts: number[];
  /** What source features are weighed against: each affix, and the whole. */
  parts: number[][];
  /** Each two affixes, weighed by themselves. */
  pairs: number[][];
}

function inflectionKey({ category, inflection }: Pick<Entry, "category" | "inflection">): string {
  return [category, ...inflection].join(" ");
}

/** Chooses among a stem's inflections by the source word that it is aligned with, and that word's context. */
export class LogLinear implements Chooser {
  readonly #paradigms = new Map<string, Paradigm>();

  constructor(
    private readonly lexicon: Lexicon,
    readonly aligner: AlignmentModel,
    readonly classes: Map<string, string>,
    readonly weights = new Weights(),
  ) {}

  static async load(folder: string, lexicon: Lexicon): Promise<LogLinear> {
    const saved = readJson<{ classes: [string, string][]; weights: SavedWeights }>(join(folder, MODEL_FILE));
    const { model } = await loadAligner(join(folder, ALIGNER_FILE));
    return new LogLinear(lexicon, model, new Map(saved.classes), Weights.load(saved.weights));
  }

  /** Each category has parts of its own, which makes it a model of its own. */
  paradigmOf(stem: string): Paradigm {
    const known = this.#paradigms.get(stem);
    if (known) return known;
    const groups = [...groupBy(this.lexicon.entriesOf(stem), inflectionKey).values()];
    const entries = groups.map(([commonest]) => commonest);
    const number = (category: string, parts: string[]): number[] =>
      [...new Set(parts)].map((part) => this.weights.parts.id(`${category}\t${part}`));
    const paradigm = {
      entries,
      counts: groups.map((spellings) => spellings.reduce((total, { count }) => total + count, 0)),
      parts: entries.map(({ category, inflection }) => {
        const anywhere = inflection.map((affix) => affix.replace(/^(prefix|suffix)\d+:/, "$1 "));
        return number(category, [...inflection, ...anywhere, "(any)", `(${inflection.join(" ")})`]);
      }),
      pairs: entries.map(({ category, inflection }) =>
        number(
          category,
          inflection.flatMap((first, i) => inflection.slice(0, i).map((second) => `(${first} & ${second})`)),
        ),
      ),
    };
    this.#paradigms.set(stem, paradigm);
    return paradigm;
  }

  /** `features` starts with the one that is always there. */
  chances({ counts, parts, pairs }: Paradigm, features: Int32Array, right?: number): Float64Array {
    const scores = this.weights.score({ features, options: parts });
    const own = this.weights.score({ features: features.subarray(0, 1), options: pairs });
    for (let i = 0; i < scores.length; i++) scores[i] += own[i];
    return softmax(addFrequencies(scores, counts, right));
  }

  /** For one source sentence: the inflections of a stem that translates the word at a position, with their chances. */
  inflecting(source: AnnotatedSentence): (stem: string, position: number) => { entry: Entry; chance: number }[] {
    const context = contextOf(source, this.aligner.settings.source, this.classes);
    return (stem, position) => {
      const paradigm = this.paradigmOf(stem);
      const chances = this.chances(paradigm, Int32Array.from(this.weights.find(context(position))));
      return paradigm.entries.map((entry, i) => ({ entry, chance: chances[i] })).sort((a, b) => b.chance - a.chance);
    };
  }

  choose(slots: readonly Slot[], source: AnnotatedSentence): (Entry | undefined)[] {
    const origins = this.aligner.origins([source.words, slots.map(({ stem }) => stem)]);
    const inflect = this.inflecting(source);
    return slots.map(({ stem, candidates }, i) => {
      if (candidates.length <= 1) return candidates[0];
      return origins[i] < 0 ? undefined : inflect(stem, origins[i])[0].entry;
    });
  }
}

/** A class is named by its commonest words, which the map lists first. */
function nameClasses(classes: ReadonlyMap<string, number>): Map<string, string> {
  const members = groupBy(classes.keys(), (word) => classes.get(word));
  return new Map([...classes].map(([word, own]) => [word, members.get(own)?.slice(0, 3).join("/") ?? ""]));
}

async function train({ languages, lexicon, pairs, epochs }: TrainingData, folder: string): Promise<void> {
  const stemPairs = pairs.map(({ source, target }): WordPair => [source.words, target.map(({ stem }) => stem)]);
  const aligner = await trainAligner([stemPairs], { ...languages, nullChance: NULL_CHANCE });
  const sources = pairs.map(({ source }) => source.words.map((word) => foldCase(word, languages.source)));
  const model = new LogLinear(lexicon, aligner, nameClasses(learnClasses(sources, CLASSES)));
  const { weights } = model;

  const cases = pairs.flatMap(({ source, target }, n) => {
    const context = contextOf(source, languages.source, model.classes);
    return aligner.origins(stemPairs[n]).flatMap((origin, i) => {
      const [paradigm, key] = [model.paradigmOf(target[i].stem), inflectionKey(target[i])];
      const right = paradigm.entries.findIndex((entry) => inflectionKey(entry) === key);
      if (origin < 0 || right < 0 || paradigm.entries.length < 2) return [];
      const features = Int32Array.from(context(origin), (feature) => weights.features.id(feature));
      weights.observe(features, paradigm.parts[right]);
      weights.observe(features.subarray(0, 1), paradigm.pairs[right]);
      return { paradigm, features, right };
    });
  });
  const random = seededRandom(1);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { paradigm, features, right } of shuffle(cases, random)) {
      const chances = model.chances(paradigm, features, right);
      weights.learn({ features, options: paradigm.parts }, chances, right);
      weights.learn({ features: features.subarray(0, 1), options: paradigm.pairs }, chances, right);
    }
  }
  await writeStreamAtomically(join(folder, ALIGNER_FILE), formatAligner({ model: aligner, tokenize: true }));
  writeJson(join(folder, MODEL_FILE), { classes: [...model.classes], weights: weights.save() });
}

export const loglinear: ChooserKind = {
  readsSource: true,
  train,
  load: LogLinear.load,
};
