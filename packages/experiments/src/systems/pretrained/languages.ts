import { InputError, suggest } from "@morphgrid/common";
import { findLanguage, type Languages, languageName, SIDES } from "@morphgrid/corpora";
import type { PretrainedDescription } from "@morphgrid/trainer";
import type { ModelFacts } from "./fetch.ts";

export interface Wanted {
  name: string;
  languages: Languages;
  /** The user's own choices. */
  codes?: Partial<Languages>;
  prefix?: string;
  /** Only a model that trains can learn a new language's token. */
  trains: boolean;
}

/** How a model is told what to translate into: by tokens for the languages, or by a prefix. */
export function askFor(
  { family, languages: tokens }: ModelFacts,
  { name, languages, codes: given = {}, prefix, trains }: Wanted,
): Pick<PretrainedDescription, "codes" | "prefix"> {
  const task = `translate ${languageName(languages.source)} to ${languageName(languages.target)}: `;
  const bare = tokens.map((token) => token.replace(/^(__|>>)|(__|<<)$/g, ""));
  // mBART's regions are made up, as in en_XX.
  const labels = bare.map((code) => (family === "mbart" ? code.slice(0, 2) : code));
  const sides = SIDES.filter(
    (side) => given[side] || (tokens.length > 0 && (family !== "marian" || side === "target")),
  );
  const codes = sides.map((side) => {
    const own = given[side];
    const token =
      tokens[own ? Math.max(tokens.indexOf(own), bare.indexOf(own)) : findLanguage(labels, languages[side])];
    if (!token && own) throw new InputError(`${name} has no language code ${own}. ${suggest(own, bare)}`.trim());
    if (!token && !trains)
      throw new InputError(
        `${name} has no code for ${languages[side]}. Fine-tune it, which adds one, or name a related language in system.codes.${side}, such as ${bare[0]}.`,
      );
    return [side, token ?? `<${languages[side]}>`];
  });
  return { codes: Object.fromEntries(codes), prefix: prefix ?? (family.endsWith("t5") ? task : "") };
}
