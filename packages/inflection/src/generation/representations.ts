import { foldCase } from "@morphgrid/common";
import { baseLanguage, detokenize, type Tokenizer } from "@morphgrid/corpora";
import type { Entry, Lexicon } from "./lexicon.ts";
import { isLetters, type StemmedSentence, type StemmedWord, withCaseOf } from "./words.ts";

/** A place in a sentence whose form is to be chosen. */
export interface Slot {
  /** What stands there if nothing is chosen. */
  text: string;
  stem: string;
  /** The commonest first. */
  candidates: readonly Entry[];
  /** False for a word that is already complete, and is only context. */
  open: boolean;
}

export interface SlotSentence {
  slots: Slot[];
  spaces: string[];
}

/** What a translator writes in place of the target language. */
export interface Representation {
  write(sentence: StemmedSentence, language: string): string;
  /** A word as the generator of this representation learns it. */
  view(word: StemmedWord, language: string): StemmedWord;
  /** The slots of a line of output. */
  read(line: string, lexicon: Lexicon, tokenize: Tokenizer): SlotSentence;
  /** A reference word's slot, with its inflection withheld. */
  withhold(word: StemmedWord, lexicon: Lexicon): Slot;
}

function stemText({ form, stem }: StemmedWord, language: string): string {
  return foldCase(form, language).startsWith(stem) ? form.slice(0, stem.length) : withCaseOf(form, stem, language);
}

function stemSlot(text: string, lexicon: Lexicon): Slot {
  const stem = foldCase(text, lexicon.language);
  return { text, stem, candidates: lexicon.entriesOf(stem), open: isLetters(text) };
}

const stems: Representation = {
  write: ({ words, spaces }, language) => detokenize({ words: words.map((word) => stemText(word, language)), spaces }),
  view: (word) => word,
  read(line, lexicon, tokenize) {
    const { words, spaces } = tokenize(line);
    return { slots: words.map((text) => stemSlot(text, lexicon)), spaces };
  },
  withhold: (word, lexicon) => stemSlot(stemText(word, lexicon.language), lexicon),
};

/** Stands on both sides of a cut: `taloˍ ˍssa`. It counts as a letter, so the tokeniser leaves it on its piece. */
const MARK = "\u02cd";
/** Text that has the mark itself gets this after it, and before it. */
const GUARD = "\u02ce";
const GUARDED = GUARD + MARK + GUARD;

const CUT = new RegExp(String.raw`(?<=[\p{L}\p{M}\p{N}])${MARK}? +${MARK}`, "gu");
const PIECE = String.raw`[\p{L}\p{M}\p{N}'’:-]{1,200}`;
const UNKNOWN_PIECE = new RegExp(`(?:${PIECE}${MARK} )?<unk>(?: ${MARK}${PIECE})?`, "gu");

/** Letters that alternate by vowel harmony, with the one that stands for them first. */
const HARMONY: Record<string, string[]> = {
  fi: ["aä", "oö", "uy"],
  tr: ["ae", "ıiuü"],
  az: ["aə", "ıiuü"],
  hu: ["ae", "áé", "oö", "óő", "uü", "úű"],
  kk: ["ае", "ыі"],
};

function withoutHarmony(suffix: string, language: string): string {
  const classes = HARMONY[baseLanguage(language)] ?? [];
  return [...suffix].map((letter) => classes.find((letters) => letters.includes(letter))?.[0] ?? letter).join("");
}

function hangingSlot(text: string, lexicon: Lexicon): Slot {
  const slot = stemSlot(text, lexicon);
  return { ...slot, candidates: slot.candidates.filter(({ inflection }) => inflection.length > 0) };
}

function completeSlot(text: string, lexicon: Lexicon): Slot {
  const entry = lexicon.entryOfForm(text);
  return { text, stem: entry?.stem ?? foldCase(text, lexicon.language), candidates: entry ? [entry] : [], open: false };
}

function startOf({ pieces, stemPieces }: StemmedWord): string {
  return pieces.slice(0, stemPieces).join("");
}

const segments: Representation = {
  write({ words, spaces }) {
    const marked = words.map(({ pieces }) =>
      pieces.map((piece) => piece.replaceAll(MARK, GUARDED)).join(`${MARK} ${MARK}`),
    );
    return detokenize({ words: marked, spaces });
  },
  view(word, language) {
    const suffix = foldCase(word.form.slice(startOf(word).length), language);
    const inflection = suffix === "" ? [] : [`suffix1:${withoutHarmony(suffix, language)}`];
    return { ...word, stem: foldCase(startOf(word), language), inflection };
  },
  read(line, lexicon, tokenize) {
    // A word with an unknown piece is one unknown word.
    const joined = line.replace(CUT, "").replace(UNKNOWN_PIECE, "<unk>");
    const { words, spaces } = tokenize(joined);
    const slots = words.map((word) => {
      const text = word
        .split(GUARDED)
        .map((part) => part.replaceAll(MARK, ""))
        .join(MARK);
      return word.endsWith(MARK) ? hangingSlot(text, lexicon) : completeSlot(text, lexicon);
    });
    return { slots, spaces };
  },
  withhold: (word, lexicon) =>
    word.stemPieces < word.pieces.length ? hangingSlot(startOf(word), lexicon) : completeSlot(word.form, lexicon),
};

export const REPRESENTATIONS = { stems, segments };
