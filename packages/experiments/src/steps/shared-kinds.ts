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
  train,
  score,
  analyse,
};
