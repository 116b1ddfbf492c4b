import { InputError, isBlank, readLines } from "@morphgrid/common";

/** Each word's right segmentations. */
export type GoldWords = ReadonlyMap<string, readonly (readonly string[])[]>;

export interface Gold {
  words: GoldWords;
  /** The lines with a word that its morphs do not spell, as in a canonical segmentation. They have no cuts to score. */
  unspelt: number[];
  /** The first line with a usable word. Those before it may be a title. */
  firstLine: number;
}

/** Reads a line's text and its segmentation into each word with its alternatives. */
type Notation = (text: string, segmentation: string) => [word: string, alternatives: string[][]][];

/** SIGMORPHON's `ev @@ler`, or `ev·ler`, for a word or a whole sentence. */
function marked(boundary: RegExp): Notation {
  return (text, segmentation) => {
    const segmented = segmentation.replace(boundary, "\n").split(/ +/);
    return text.split(/ +/).map((word, i) => [word, [segmented[i]?.split("\n") ?? []]]);
  };
}

/** `ev ler, evler`, as in Morfessor's annotations. `morphOf` takes off what is not the morph's text. */
function listed(morphOf: (field: string) => string): Notation {
  return (word, segmentation) => {
    // Morfessor needs no space after the comma, but a word may hold one too.
    const alternatives = segmentation.split(word.includes(",") ? ", " : ",");
    return [[word, alternatives.map((morphs) => morphs.trim().split(/\s+/).map(morphOf))]];
  };
}

/** Morpho Challenge's `morph:label`, in which `\:` is a colon and `~` a morph without letters. */
function withoutLabel(field: string): string {
  const morph = field.split(/(?<!\\):/)[0].replaceAll("\\:", ":");
  return morph === "~" ? "" : morph;
}

const TURKISH: Record<string, string> = { C: "ç", G: "ğ", I: "ı", O: "ö", S: "ş", U: "ü" };

const spellTurkish = (text: string): string => text.replace(/[CGIOSU]/g, (letter) => TURKISH[letter]);
const NOTATIONS = {
  sigmorphon: marked(/ @@|@@ /g),
  dots: marked(/·/g),
  plain: listed(String),
  labelled: listed(withoutLabel),
};
const SAMPLE_ROWS = 2000;

/** The notation under which most rows spell their words, so that a title or a stray mark decides nothing. */
function notationOf(allRows: readonly string[][]): Notation {
  const rows = allRows.filter((_, i) => i % Math.ceil(allRows.length / SAMPLE_ROWS) === 0);
  const [{ notation, fitting }] = Object.values(NOTATIONS)
    .map((notation) => ({
      notation,
      fitting: rows.filter(([text = "", segmentation = ""]) =>
        notation(text, segmentation).every(([word, alternatives]) =>
          alternatives.some((morphs) => morphs.join("") === word),
        ),
      ),
    }))
    .sort((a, b) => b.fitting.length - a.fitting.length);
  // Morpho Challenge spells Turkish in ASCII, with capitals for the six other letters.
  const inAscii = fitting.filter(([word = ""]) => /^[a-zCGIOSU'-]+$/.test(word) && /.[CGIOSU]/.test(word));
  if (notation !== NOTATIONS.labelled || inAscii.length < fitting.length / 10) return notation;
  return (word, segmentation) => notation(spellTurkish(word), spellTurkish(segmentation));
}

/** Spreadsheets may quote every field. A quotation mark can be a word too, so only a whole quoted row counts. */
function unquote(fields: string[]): string[] {
  const quoted = fields.every((field) => /^"[^"]+(?:""[^"]*)*"$/.test(field));
  return quoted ? fields.map((field) => field.slice(1, -1).replaceAll('""', '"')) : fields;
}

/** Reads segmented words in the formats of Morpho Challenge, SIGMORPHON or Morfessor's annotations. */
export async function readGold(path: string): Promise<Gold> {
  const rows = (await readLines(path)).map((line) => {
    const text = line.startsWith("#") && !line.includes("\t") ? "" : line.trim();
    const fields = text.includes("\t") ? text.split("\t") : (/^(\S*)\s*(.*)$/s.exec(text) as string[]).slice(1);
    return unquote(fields.map((field) => field.trim()).filter(Boolean));
  });
  const notation = notationOf(rows);
  const words = new Map<string, string[][]>();
  const unspelt = new Set<number>();
  let firstLine = 0;
  for (const [i, [text = "", segmentation = ""]] of rows.entries()) {
    if (isBlank(text)) continue;
    for (const [word, alternatives] of notation(text, segmentation)) {
      const usable = alternatives.map((morphs) => morphs.filter(Boolean)).filter((morphs) => morphs.join("") === word);
      const all = new Map([...(words.get(word) ?? []), ...usable].map((morphs) => [morphs.join(" "), morphs]));
      if (usable.length > 0) words.set(word, [...all.values()]);
      else unspelt.add(i + 1);
      if (usable.length > 0) firstLine ||= i + 1;
    }
  }
  if (words.size === 0) {
    const [line = 1] = unspelt;
    throw new InputError(`${path}:${line}: expected a word, a tab or space, and its morphs, as in "evler ev ler".`);
  }
  return { words, unspelt: [...unspelt], firstLine };
}
