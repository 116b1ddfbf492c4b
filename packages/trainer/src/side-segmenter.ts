import { tokenize } from "@morphgrid/corpora";
import { countFileWords, countPieces, loadSegmenter, type Segmenter, type WordCounts } from "@morphgrid/segmentation";

export interface SideSegmenter {
  /** The lines of the model file. */
  model: readonly string[];
  settings: Record<string, unknown>;
}

/** Loads one side's segmenter, ready for its text. A vocabulary threshold counts the pieces of this side alone. */
export async function openSegmenter(
  { model, settings }: SideSegmenter,
  trainingFile: string,
  heldOut: readonly string[],
): Promise<{ segmenter: Segmenter; pieceCounts?: WordCounts }> {
  const countWords = (): Promise<WordCounts> => countFileWords([trainingFile], tokenize);
  const { vocabularyThreshold, ...others } = settings;
  const pieceCounts = vocabularyThreshold ? countPieces(loadSegmenter(model, others), await countWords()) : undefined;
  const segmenter = loadSegmenter(model, settings, { pieceCounts });
  await segmenter.prepare?.([...(await countWords()).keys(), ...heldOut.flatMap((line) => tokenize(line).words)]);
  return { segmenter, pieceCounts };
}
