import { join } from "node:path";
import { foldCase, readJson, seededRandom, shuffle, writeJson, writeStreamAtomically } from "@morphgrid/common";
import type { Chooser, ChooserKind, TrainingData } from "../chooser.ts";
import { formatArpa, readArpa } from "../language-model/arpa.ts";
import { learnLanguageModel } from "../language-model/learn.ts";
import type { LanguageModel } from "../language-model/model.ts";
import { type SavedWeights, Weights } from "../weights.ts";
import { bestPath } from "./chain.ts";
import { Crf } from "./model.ts";
import { tagOf } from "./tags.ts";

const MODEL_FILE = "crf.json";
export const ARPA_FILE = "words.arpa";
/** The CRF learns from a sample of so many words, which take about 1.5 GB. The language model learns from all. */
const MOST_WORDS = 600_000;

function sampleOf<Sentence extends unknown[]>(sentences: readonly Sentence[]): Sentence[] {
  let words = 0;
  return shuffle([...sentences], seededRandom(1)).filter(({ length }) => {
    words += length;
    return words <= MOST_WORDS;
  });
}

async function train(
  { lexicon, pairs, monolingual, epochs, order, languageModel }: TrainingData,
  folder: string,
): Promise<void> {
  const sentences = [...pairs.map(({ target }) => target), ...monolingual];
  const crf = new Crf(lexicon);
  const { weights } = crf;
  const cases = sampleOf(sentences).map((words) => {
    // A word whose tag is too rare to be a choice stands as it is.
    const slots = words.map((word) => ({ stem: word.stem, candidates: lexicon.entriesOf(word.stem) }));
    const tags = words.map(({ inflection }) => crf.numberOf(inflection));
    const positions = crf
      .lay(slots, (features) => Int32Array.from(features, (feature) => weights.features.id(feature)))
      .map((position, at) =>
        position.choices.tags.includes(tags[at])
          ? position
          : { ...position, choices: { tags: [tags[at]], counts: [1], entries: [] } },
      );
    const right = positions.map(({ choices }, at) => choices.tags.indexOf(tags[at]));
    crf.observe(positions, right);
    return { positions, right };
  });
  const random = seededRandom(1);
  for (let epoch = 0; epoch < epochs; epoch++)
    for (const { positions, right } of shuffle(cases, random)) crf.learn(positions, right);
  writeJson(join(folder, MODEL_FILE), weights.save());

  const text = sentences.map((words) => words.map(({ form }) => foldCase(form, lexicon.language)));
  const words = languageModel ? await readArpa(languageModel) : learnLanguageModel(text, order);
  await writeStreamAtomically(join(folder, ARPA_FILE), formatArpa(words));
}

function chooser(crf: Crf, words: LanguageModel, language: string): Chooser {
  return {
    tagOf: ({ inflection }) => tagOf(inflection).join(" "),
    choose(slots) {
      const positions = crf.lay(slots, (features) => crf.weights.find(features));
      const options = bestPath(crf.score(positions)).map((tag, at) => positions[at].choices.entries[tag]);
      const spellings = options.map((entries, at) =>
        (entries.length > 0 ? entries.map(({ form }) => form) : [slots[at].text]).map((form) =>
          foldCase(form, language),
        ),
      );
      return words.choose(spellings).map((chosen, at) => options[at][chosen]);
    },
  };
}

export const crf: ChooserKind = {
  train,
  async load(folder, lexicon) {
    const weights = Weights.load(readJson<SavedWeights>(join(folder, MODEL_FILE)));
    return chooser(new Crf(lexicon, weights), await readArpa(join(folder, ARPA_FILE)), lexicon.language);
  },
};
