import { InputError, plural } from "@morphgrid/common";
import { fixed, type Table } from "@morphgrid/report/table";
import {
  type BoundaryScores,
  boundaryScores,
  countFileWords,
  type PieceStatistics,
  pieceStatistics,
  RARE_BELOW,
  readGold,
  type Segmenter,
  showPieces,
} from "@morphgrid/segmentation";
import type { Command } from "commander";
import { addCommand, type Format, formatOption } from "../../options.ts";
import { print, say } from "../../output.ts";
import { lettersOption, openModel, tokenizeOption, tokenizerOf, trustOption } from "./flags.ts";

interface Flags {
  model: string[];
  input?: string[];
  gold?: string;
  words?: string[];
  tokenize?: boolean;
  letters?: string;
  trust?: boolean;
  format: Format;
}

interface ShownWord {
  word: string;
  pieces: string[];
  /** Before any BPE, with the chosen one first. */
  candidates?: string[][];
}

type Row = { model: string; words: ShownWord[] } & Partial<PieceStatistics & BoundaryScores>;

const MEASURES = [
  { key: "vocabulary", title: "vocabulary", format: fixed(0) },
  { key: "piecesPerWord", title: "pieces/word", format: fixed(2) },
  { key: "rareShare", title: "rare share", format: fixed(3) },
  { key: "entropy", title: "entropy", format: fixed(2) },
  { key: "precision", title: "precision", format: fixed(3) },
  { key: "recall", title: "recall", format: fixed(3) },
  { key: "f1", title: "F1", format: fixed(3) },
] as const;

async function showWords(segmenter: Segmenter, words: readonly string[]): Promise<ShownWord[]> {
  await segmenter.prepare?.(words);
  return words.map((word) => ({ word, pieces: segmenter.split(word), candidates: segmenter.candidates?.(word) }));
}

function wordCell({ pieces, candidates = [] }: ShownWord): string {
  const [chosen, ...others] = [pieces, ...candidates.slice(1)].map(showPieces);
  return others.length > 0 ? `${chosen} (or ${others.join(", ")})` : chosen;
}

function comparisonTable(rows: readonly Row[]): Table {
  const measures = MEASURES.filter(({ key }) => key in rows[0]);
  return {
    columns: [{ title: "model" }, ...measures, ...rows[0].words.map(({ word }) => ({ title: word }))],
    rows: rows.map((row) => [row.model, ...measures.map(({ key }) => row[key] ?? null), ...row.words.map(wordCell)]),
    notes: "rareShare" in rows[0] ? [`A rare piece occurs under ${RARE_BELOW} times. Entropy is in bits a piece.`] : [],
  };
}

export function addCompare(segment: Command): void {
  const example = "segment compare --model bpe.model hybrid.model --input train.tr --gold gold.tsv --words evlerimizde";
  addCommand(segment, "compare", "show segmenters side by side, without training a translator", example)
    .requiredOption("--model <models...>", 'from "segment learn"')
    .option("--input <files...>", "text on which to count pieces")
    .option("--gold <file>", "segmented words, in the format of Morpho Challenge, SIGMORPHON or Morfessor")
    .option("--words <words...>", "words to show")
    .addOption(tokenizeOption())
    .addOption(lettersOption())
    .addOption(trustOption())
    .addOption(formatOption())
    .action(async (flags: Flags) => {
      if (!flags.input && !flags.gold && !flags.words)
        throw new InputError("Give --input, --gold or --words to compare on.");
      const counts = flags.input && (await countFileWords(flags.input, tokenizerOf(flags)));
      if (counts?.size === 0) throw new InputError(`${flags.input?.join(", ")}: no words to count.`);
      const gold = flags.gold === undefined ? undefined : await readGold(flags.gold);
      if (gold?.unspelt.length) {
        const lines = `${plural(gold.unspelt.length, "line")}, from line ${gold.unspelt[0]} on`;
        say(
          `${flags.gold}: scoring ${plural(gold.words.size, "word")}, without those that their morphs do not spell (${lines}).`,
        );
      }
      const words = (flags.words ?? []).flatMap((text) => text.split(/\s+/)).filter(Boolean);
      const rows: Row[] = [];
      for (const model of flags.model) {
        const segmenter = await openModel(model, flags);
        rows.push({
          model,
          ...(counts && (await pieceStatistics(segmenter, counts))),
          ...(gold && (await boundaryScores(segmenter, gold.words))),
          words: await showWords(segmenter, words),
        });
      }
      print(flags.format, rows, () => comparisonTable(rows));
    });
}
