import { type Analysis, featuresOf } from "@morphgrid/tagging";

/** Features that no affix usually stands for, and kinds of word that are not inflection, in UD, UniMorph and Apertium. */
const UNMARKED = [
  /^(Case=(Nom|Abs)|Number=Sing|Person=3|Polarity=Pos|Mood=(Ind|Imp)|Tense=Pres|Aspect=Perf|Voice=Act|Degree=Pos|VerbForm=Fin|Evident=Fh|Polite=Infm)$/,
  /^(\w+Type|NumForm|Gender|Animacy|Abbr|Foreign|Typo|Style|ExtPos|Poss|Reflex|Definite)=/,
  /^(NOM|ABS|SG|3|POS|IND|IMP|PRS|PFV|ACT|FIN|FH|INFM|MASC|FEM|NEUT)$/,
  /^(nom|sg|p3|tv|iv|attr|advl|subst|pers|dem|itg|ind|qnt|ref|ant|top|cog|org|al|m|f|mf|nt|imp|pres|cop)$/,
];

/** Features that share one affix. */
const SHARED = [/^(Person|Number)=|^([12]|PL)$|^(p[12]|pl)$/, /\[psor\]/];

/** An estimate from tags: the stem, and one morpheme for each marked feature. */
export function countMorphemes(analysis: Analysis): number {
  // An Apertium copula is silent in the present, which it tags as the aorist.
  const features = featuresOf(analysis).filter((feature, i, all) => !(feature === "aor" && all[i - 1] === "cop"));
  const marked = features.filter((feature) => !UNMARKED.some((pattern) => pattern.test(feature)));
  return 1 + new Set(marked.map((feature) => SHARED.find((pattern) => pattern.test(feature)) ?? feature)).size;
}
