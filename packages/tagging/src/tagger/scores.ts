import { editDistance, mean, sum } from "@morphgrid/common";
import { NOTHING, partOfSpeech, type Token, tagsOf } from "../analysis.ts";

/** All from 0 to 1, but for the distance. */
export interface TaggerScores {
  tokens: number;
  /** Null if the treebank has no lemmas. */
  lemmaAccuracy: number | null;
  /** The mean Levenshtein distance from the right lemma. */
  lemmaDistance: number | null;
  tagSetAccuracy: number;
  posAccuracy: number;
  /** F1 of all single tags, pooled. */
  microF1: number;
  /** Each tag's F1, weighted by how often it is right to give it. */
  weightedF1: number;
  /** The mean F1 of the tags that the treebank has. */
  macroF1: number;
}

interface Counts {
  gold: number;
  given: number;
  right: number;
}

function f1({ gold, given, right }: Counts): number {
  return (2 * right) / (gold + given);
}

export function scoreTagger(gold: readonly Token[], given: readonly Token[]): TaggerScores {
  const counts = new Map<string, Counts>();
  function count(tags: readonly string[], field: keyof Counts): void {
    for (const tag of tags) {
      const own = counts.get(tag) ?? { gold: 0, given: 0, right: 0 };
      own[field]++;
      counts.set(tag, own);
    }
  }
  const sameSet = gold.map((token, i) => {
    const [wanted, found] = [tagsOf(token), tagsOf(given[i])];
    const right = found.filter((tag) => wanted.includes(tag));
    count(wanted, "gold");
    count(found, "given");
    count(right, "right");
    return Number(right.length === wanted.length && right.length === found.length);
  });
  const distances = gold.flatMap(({ form, lemma }, i) =>
    lemma === NOTHING && form !== NOTHING ? [] : editDistance(lemma, given[i].lemma),
  );
  const total = (field: keyof Counts): number => sum([...counts.values()].map((own) => own[field]));
  const present = [...counts.values()].filter((own) => own.gold > 0);
  return {
    tokens: gold.length,
    lemmaAccuracy: distances.length > 0 ? mean(distances.map((distance) => Number(distance === 0))) : null,
    lemmaDistance: distances.length > 0 ? mean(distances) : null,
    tagSetAccuracy: mean(sameSet),
    posAccuracy: mean(gold.map((token, i) => Number(partOfSpeech(token) === partOfSpeech(given[i])))),
    microF1: f1({ gold: total("gold"), given: total("given"), right: total("right") }),
    weightedF1: sum(present.map((own) => f1(own) * own.gold)) / total("gold"),
    macroF1: mean(present.map(f1)),
  };
}
