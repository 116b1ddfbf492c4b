import {
  countFileWords,
  countPieces,
  loadSegmenter,
  type Segmenter,
  type Tokenizer,
  type WordCounts,
} from "@morphgrid/segmentation";

export interface SideSegmenter {
  /** The lines of the model file. */
  model: readonly string[];
  settings: Record<string, unknown>;
}

/** Loads one side's segmenter, ready for its text. A vocabulary threshold counts the pieces of this side alone. */
export async function openSegmenter(
  { model, settings }: SideSegmenter,
  trainingFile: string,
  heldOutWords: readonly string[],
  tokenizer: Tokenizer,
): Promise<{ segmenter: Segmenter; pieceCounts?: WordCounts }> {
  let counted: Promise<WordCounts> | undefined;
  const countWords = (): Promise<WordCounts> => (counted ??= countFileWords([trainingFile], tokenizer));
  const { vocabularyThreshold, ...others } = settings;
  const pieceCounts = vocabularyThreshold ? countPieces(loadSegmenter(model, others), await countWords()) : undefined;
  const segmenter = loadSegmenter(model, settings, { pieceCounts });
  await segmenter.prepare?.([...(await countWords()).keys(), ...heldOutWords]);
  return { segmenter, pieceCounts };
}
