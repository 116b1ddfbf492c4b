import { InputError, isBlank, readLines } from "@morphgrid/common";

/** Each word's right segmentations. */
export type GoldWords = ReadonlyMap<string, readonly (readonly string[])[]>;

export interface Gold {
  words: GoldWords;
  /** The lines with a word that its morphs do not spell, as in a canonical segmentation. They have no cuts to score. */
  unspelt: number[];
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

function notationOf(rows: readonly string[][]): Notation {
  const count = (mark: string): number =>
    rows.filter(([text, segmentation = ""]) => segmentation.includes(mark) && !text.includes(mark)).length;
  if (count("@@") > 0) return marked(/ @@|@@ /g);
  if (count("·") > 0) return marked(/·/g);
  if (count(":") === 0) return listed(String);
  // Morpho Challenge spells Turkish in ASCII, with capitals for the six other letters.
  const words = rows.flatMap(([text, segmentation = ""]) => (segmentation.includes(":") ? [text] : []));
  if (!words.every((word) => /^[a-zCGIOSU'-]+$/.test(word)) || !words.some((word) => /.[CGIOSU]/.test(word))) {
    return listed(withoutLabel);
  }
  const spell = (text: string): string => text.replace(/[CGIOSU]/g, (letter) => TURKISH[letter]);
  return (word, segmentation) => listed(withoutLabel)(spell(word), spell(segmentation));
}

/** Reads segmented words in the formats of Morpho Challenge, SIGMORPHON or Morfessor's annotations. */
export async function readGold(path: string): Promise<Gold> {
  const rows = (await readLines(path)).map((line) => {
    const text = line.startsWith("#") && !line.includes("\t") ? "" : line.trim();
    const fields = text.includes("\t") ? text.split("\t") : (/^(\S*)\s*(.*)$/s.exec(text) as string[]).slice(1);
    return fields.map((field) => field.trim());
  });
  const notation = notationOf(rows);
  const words = new Map<string, string[][]>();
  const unspelt = new Set<number>();
  for (const [i, [text, segmentation = ""]] of rows.entries()) {
    if (isBlank(text)) continue;
    for (const [word, alternatives] of notation(text, segmentation)) {
      const usable = alternatives.map((morphs) => morphs.filter(Boolean)).filter((morphs) => morphs.join("") === word);
      const all = new Map([...(words.get(word) ?? []), ...usable].map((morphs) => [morphs.join(" "), morphs]));
      if (usable.length > 0) words.set(word, [...all.values()]);
      else unspelt.add(i + 1);
    }
  }
  if (words.size === 0) {
    const [line = 1] = unspelt;
    throw new InputError(`${path}:${line}: expected a word, a tab or space, and its morphs, as in "evler ev ler".`);
  }
  return { words, unspelt: [...unspelt] };
}
