const MAY_CHANGE = /[\u0300-\uffff\u00ad]/;
const UNSPACED = String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
/** Letters that a joiner gives another shape, and emoji. */
const SHAPED = String.raw`[[\p{L}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}]&&[^\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\u0300-\u036f]]`;
/** Soft hyphens, marks of direction, word joiners and byte order marks. */
export const INVISIBLE = /[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]/g;
/** In scripts without spaces, a zero-width space is what parts two words. */
export const NEEDLESS = new RegExp(
  String.raw`\u200b(?<!${UNSPACED}\u200b)|\u200b(?!\u200b*${UNSPACED})|[\u200c\u200d](?<!${SHAPED}[\u200c\u200d]{1,3})(?!\p{sc=Arabic})`,
  "gv",
);

/** The one spelling that experiments work in: NFC, with no invisible marks but those that a script needs. */
export function canonical(text: string): string {
  if (!MAY_CHANGE.test(text)) return text;
  const composed = text.replace(INVISIBLE, "").normalize();
  return /[\u200b-\u200d]/.test(composed) ? composed.replace(NEEDLESS, "").normalize() : composed;
}

/** How a text departs from NFC. */
export interface Spelling {
  decomposed?: true;
  /** Characters that it prefers to what NFC makes of them, such as Bengali's U+09DF. */
  characters?: string;
}

/** The spelling that most of some lines have, unless it is NFC. */
export function spellingOf(lines: readonly string[]): Spelling | undefined {
  const text = lines.join("\n");
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => text.normalize(form));
  if (text === composed) return undefined;
  const count = (part: string): number => text.split(part).length - 1;
  const characters = [...new Set(text)].filter((one) => one.normalize() !== one && count(one) > count(one.normalize()));
  const spelling: Spelling = {};
  const { length } = characters.reduce((rest, one) => rest.replaceAll(one, one.normalize()), text);
  if (decomposed.length - length < length - composed.length) spelling.decomposed = true;
  if (characters.length > 0) spelling.characters = characters.sort().join("");
  return Object.keys(spelling).length > 0 ? spelling : undefined;
}

/** Writes canonical text in another spelling. */
export function respell(text: string, { decomposed, characters = "" }: Spelling = {}): string {
  const form = decomposed ? "NFD" : "NFC";
  let result = decomposed ? text.normalize(form) : text;
  for (const one of characters) result = result.replaceAll(one.normalize(form), one);
  return result;
}

/** Which normal form some lines have, if they show one. */
export function normalFormOf(lines: readonly string[]): "NFC" | "NFD" | undefined {
  if (spellingOf(lines)?.decomposed) return "NFD";
  return lines.some((line) => line.normalize("NFD") !== line) ? "NFC" : undefined;
}
