import { annotate } from "../data/annotate.ts";
import { corpus } from "../data/corpus.ts";
import { examples } from "../data/examples.ts";
import { excerpt } from "../data/excerpt.ts";
import { segmenter } from "../data/segmenter.ts";
import { tagSet } from "../data/tag-set.ts";
import { tagger } from "../data/tagger.ts";
import { analyse } from "../scoring/analyse.ts";
import { score } from "../scoring/score.ts";
import { train } from "../systems/train.ts";
import { encode } from "../systems/translator/encode.ts";
import { translate } from "../systems/translator/translate.ts";
import { choose } from "../transfer/choose.ts";
import { mix } from "../transfer/mix.ts";
import { screen } from "../transfer/screen.ts";

/** One kind under several names, so that no key of one can be given for another. */
export const EXCERPTS = { data: excerpt, sources: excerpt, testset: excerpt, tags: excerpt };

/** The kinds of step that any system may plan. */
export const SHARED_KINDS = {
  corpus,
  examples,
  ...EXCERPTS,
  tagger,
  annotate,
  tag: tagSet,
  lemmatise: tagSet,
  segmenter,
  encode,
  train,
  mix,
  choose,
  screen,
  // What a reverse model writes is training text, and stays out of exports.
  backtranslate: { ...translate, portable: false },
  score,
  analyse,
};
