const englishNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

export type Languages = Record<"source" | "target", string>;

function localeOf(code: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(
      code
        .trim()
        .replace(/@(latin|cyrillic)$/i, (_, name) => (/^l/i.test(name) ? "-Latn" : "-Cyrl"))
        .replaceAll("_", "-"),
    );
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

/** Whether a code asks for no more than its language does: `fi` and `fin_Latn`, but not `sr-Latn` or `pt-BR`. */
export function isPlainLanguage(code: string): boolean {
  const { region, script } = localeOf(code) ?? {};
  return !region && (!script || script === scriptOf(baseLanguage(code)));
}

/** The script that a code states, or else the usual one. */
export function scriptOf(code: string): string | undefined {
  return localeOf(code)?.maximize().script;
}

const names = new Map<string, string[]>();

/** In English and in the language itself, in lower case. */
function namesOf(code: string): string[] {
  const base = baseLanguage(code);
  if (!names.has(code)) {
    const own = /^[a-z]{2,3}$/.test(base) && new Intl.DisplayNames([base, "en"], { type: "language" }).of(base);
    names.set(
      code,
      [languageName(code), own || code].map((name) => name.toLowerCase()),
    );
  }
  return names.get(code) ?? [];
}

/** How well a label such as `FI`, `fin_Latn` or `Finnish` fits a language's code. 0 is not at all. */
function fit(label: string, code: string): number {
  const text = label.trim().toLowerCase();
  if (text.replaceAll("_", "-") === code.toLowerCase().replaceAll("_", "-")) return 5;
  if (!/^[a-z]{2,3}([-_@][a-z0-9]{2,8}){0,2}$/.test(text) || baseLanguage(text) !== baseLanguage(code))
    return Number(namesOf(code).includes(text));
  const [given, wanted] = [text, code].map(localeOf);
  if (!given || !wanted) return 1;
  const sameScript = scriptOf(text) === scriptOf(code);
  if (!sameScript && [given, wanted].every(({ script, region }) => script || region)) return 0;
  if (given.region && wanted.region && given.region !== wanted.region) return 0;
  const stated = (["script", "region"] as const).every((part) => !wanted[part] || given[part] === wanted[part]);
  return (
    2 + Number(sameScript) + Number(stated) / 2 + Number(given.maximize().baseName === wanted.maximize().baseName) / 4
  );
}

/** Of all a file's labels, those that would bring in another script than the best for a code has, or another region than it asks for. */
export function otherVarieties(labels: readonly string[], code: string): string[] {
  const best = labels[findLanguage(labels, code)];
  const region = (text: string): string | undefined => localeOf(code)?.region && localeOf(text)?.region;
  return labels.filter(
    (label) => fit(label, code) > 0 && (scriptOf(label) !== scriptOf(best) || region(label) !== region(best)),
  );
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
