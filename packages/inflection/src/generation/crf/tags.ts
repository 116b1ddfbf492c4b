import { categoryOf } from "@morphgrid/tagging";

/** Apertium's tags do not name their categories. */
const APERTIUM = {
  number: /^(sg|pl|du|sp)$/,
  case: /^(nom|acc|gen|dat|loc|abl|ins|voc|prp|par|ine|ela|ill|ade|all|ess|tra|abe|com|erg|abs)$/,
  person: /^p[1-3]$/,
};

const CATEGORIES = Object.entries(APERTIUM);

export function isAffix(feature: string): boolean {
  return /^(prefix|suffix)\d+:/.test(feature);
}

/** What the CRF predicts of a word: its number, case and person, each perhaps empty; or else its affixes. */
export function tagOf(inflection: readonly string[]): string[] {
  if (inflection.some(isAffix)) return [...inflection];
  const values = CATEGORIES.map(([name, pattern]) =>
    inflection.findLast((feature) => pattern.test(feature) || categoryOf(feature).toLowerCase() === name),
  );
  return values.some(Boolean) ? values.map((value) => value ?? "") : [];
}
