const englishNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

export type Languages = Record<"source" | "target", string>;

function localeOf(code: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(code.trim().replaceAll("_", "-"));
  } catch {
    return undefined;
  }
}

/** The shortest code of a language, without region or script: `tur_Latn` and `tr-TR` give `tr`. */
export function baseLanguage(code: string): string {
  const base = code
    .trim()
    .split(/[-_@.]/)[0]
    .toLowerCase();
  return /^[a-z]{2,3}$/.test(base) ? new Intl.Locale(base).language : base;
}

export function languageName(code: string): string {
  const base = baseLanguage(code);
  return (/^[a-z]{2,3}$/.test(base) && englishNames.of(base)) || code;
}

/** How well a label such as `FI`, `fin_Latn` or `Finnish` fits a language's code. 0 is not at all. */
function fit(label: string, code: string): number {
  const text = label.trim().toLowerCase();
  if (text === code.toLowerCase()) return 5;
  if (text === languageName(code).toLowerCase()) return 1;
  if (!/^[a-z]{2,3}([-_@][a-z0-9]{2,8}){0,2}$/.test(text) || baseLanguage(text) !== baseLanguage(code)) return 0;
  const [given, wanted] = [text, code].map((each) => localeOf(each)?.maximize());
  if (!given || !wanted) return 1;
  return 2 + Number(given.script === wanted.script) + Number(given.baseName === wanted.baseName);
}

/** The position of the label that best names a language, or -1. Script and region decide between several. */
export function findLanguage(labels: readonly string[], code: string, taken = -1): number {
  const fits = labels.map((label, i) => (i === taken ? 0 : fit(label, code)));
  const best = fits.reduce((top, value) => Math.max(top, value), 0);
  return best > 0 ? fits.indexOf(best) : -1;
}

/** The positions of both languages among some labels, if both are there. */
export function findLanguages(labels: readonly string[], { source, target }: Languages): [number, number] | undefined {
  const first = findLanguage(labels, source);
  const second = findLanguage(labels, target, first);
  return first >= 0 && second >= 0 ? [first, second] : undefined;
}

/** `findLanguages`, remembering its answers, for formats that label every unit. */
export function languageFinder(find: (labels: readonly string[]) => [number, number] | undefined): typeof find {
  const known = new Map<string, [number, number] | undefined>();
  return (labels) => {
    const key = labels.join("\n");
    if (!known.has(key) && known.size < 10_000) known.set(key, find(labels));
    return known.has(key) ? known.get(key) : find(labels);
  };
}
