import { lowercase } from "@morphgrid/common";

/** Below this share of words, unseen characters are those of a few foreign names. */
const MIN_SHARE = 0.01;
const SCRIPTS =
  "Latin Cyrillic Greek Arabic Hebrew Armenian Georgian Ethiopic Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada " +
  "Malayalam Sinhala Thai Lao Tibetan Myanmar Khmer Mongolian Hangul Han Tifinagh Nko Adlam Canadian_Aboriginal Cherokee Ol_Chiki";

function scriptOf(character: string): string | undefined {
  return SCRIPTS.split(" ").find((name) => new RegExp(`\\p{sc=${name}}`, "u").test(character));
}

/** Says how many held-out words have a character that training lacks, and why, if they are many. */
export function describeUnseen(
  words: readonly string[],
  seen: ReadonlySet<string>,
  language: string,
): string | undefined {
  const counts = new Map<string, number>();
  let affected = 0;
  for (const word of words) {
    const first = [...word].find((character) => !seen.has(character));
    if (first === undefined) continue;
    affected++;
    counts.set(first, (counts.get(first) ?? 0) + 1);
  }
  if (affected === 0 || affected < MIN_SHARE * words.length) return undefined;
  const unseen = [...counts].sort((a, b) => b[1] - a[1]);
  const explains = (test: (character: string) => boolean): boolean =>
    unseen.reduce((total, [character, count]) => total + (test(character) ? count : 0), 0) > affected / 2;
  const script = scriptOf(unseen[0][0]);
  const letters = [...seen].filter((character) => /\p{L}/u.test(character));
  const causes: [boolean, string][] = [
    [
      explains((one) => seen.has(lowercase(one, language))) && !letters.some((one) => /\p{Lu}/u.test(one)),
      "the training text is in lower case",
    ],
    [explains((one) => seen.has(lowercase(one, language))), "it lacks their capitals"],
    [
      explains((one) => seen.has(one.toUpperCase())) && !letters.some((one) => /\p{Ll}/u.test(one)),
      "the training text is in upper case",
    ],
    [
      Boolean(script) &&
        explains((one) => scriptOf(one) === script) &&
        letters.filter((one) => scriptOf(one) === script).length < 5,
      `they are in the ${script} script, and the training text is not`,
    ],
    [
      true,
      `above all ${unseen
        .slice(0, 5)
        .map(([one]) => `${one} (U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")})`)
        .join(", ")}`,
    ],
  ];
  return `${((100 * affected) / words.length).toFixed(1)}% of the words of dev and test have characters that training lacks: ${causes.find(([holds]) => holds)?.[1]}`;
}
