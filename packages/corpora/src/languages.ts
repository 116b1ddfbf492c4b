const englishNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** The shortest code of a language, without region or script: `tur_Latn` and `tr-TR` give `tr`. */
export function baseLanguage(code: string): string {
  const base = code.split(/[-_]/)[0].toLowerCase();
  return /^[a-z]{2,3}$/.test(base) ? new Intl.Locale(base).language : base;
}

/** Whether a heading such as `FI`, `fin` or `Finnish` stands for the language with this code. */
export function namesLanguage(heading: string, code: string): boolean {
  const text = heading.trim().toLowerCase();
  const base = baseLanguage(code);
  if (/^[a-z]{2,3}([-_][a-z0-9]{2,4}){0,2}$/.test(text) && baseLanguage(text) === base) return true;
  return text === code.toLowerCase() || (base.length <= 3 && text === englishNames.of(base)?.toLowerCase());
}
