/** Lowercases by the text's language, never the host's: Turkish İ and I become i and ı. */
export function lowercase(text: string, language: string): string {
  const dotted = /^(tr|tur|az|aze|azj|crh|gag)([-_]|$)/i.test(language);
  return (dotted ? text.replace(/İ|I\u0307/g, "i").replaceAll("I", "ı") : text).toLowerCase();
}

/** Lowercases without moving any character, so that a cut in the result is a cut in the word. */
export function foldCase(word: string, language: string): string {
  const lowered = lowercase(word, language);
  if (lowered.length === word.length) return lowered;
  return word.replace(/./gsu, (character) => lowercase(character, language).slice(0, character.length));
}

export function capitalize(word: string, language: string): string {
  return word.replace(/^./su, (first) =>
    first === "i" && lowercase("I", language) === "ı" ? "İ" : first.toUpperCase(),
  );
}
