import { IntList, PairTable, Symbols } from "@morphgrid/common";

export const [UNKNOWN, START, END] = ["<unk>", "<s>", "</s>"];
/** ARPA's stand-in for the logarithm of 0. */
export const IMPOSSIBLE = -99;
/** The empty n-gram. */
export const ROOT = 0;
const BEAM = 10;

/** A back-off n-gram model. N-grams are numbered, and each extends a shorter one by a word. Logarithms are to base 10. */
export class LanguageModel {
  readonly words = new Symbols();
  readonly parents = new IntList();
  readonly lastWords = new IntList();
  readonly lengths = new IntList();
  readonly logProbs: number[] = [];
  readonly backoffs: number[] = [];
  readonly #children = new PairTable();

  constructor(readonly order: number) {
    this.#add(ROOT, -1, 0);
  }

  #add(parent: number, word: number, length: number): number {
    this.parents.push(parent);
    this.lastWords.push(word);
    this.lengths.push(length);
    this.logProbs.push(Number.NaN);
    return this.backoffs.push(0) - 1;
  }

  /** The number of an n-gram with one more word, made if need be. It has no probability at first. */
  extend(parent: number, word: number): number {
    const known = this.#children.get(parent, word);
    if (known >= 0) return known;
    const gram = this.#add(parent, word, this.lengths.get(parent) + 1);
    this.#children.add(parent, word, gram);
    return gram;
  }

  /** Its number, or -1. */
  find(words: readonly number[], from = 0): number {
    let gram = ROOT;
    for (let i = from; i < words.length && gram >= 0; i++) gram = this.#children.get(gram, words[i]);
    return gram;
  }

  wordsOf(gram: number): number[] {
    const words: number[] = [];
    for (let at = gram; at !== ROOT; at = this.parents.get(at)) words.push(this.lastWords.get(at));
    return words.reverse();
  }

  idOf(word: string): number {
    return this.words.find(word) ?? this.words.id(UNKNOWN);
  }

  logProb(history: readonly number[], word: number): number {
    let backoff = 0;
    for (let from = Math.max(0, history.length - this.order + 1); from <= history.length; from++) {
      const context = this.find(history, from);
      if (context < 0) continue;
      const own = this.logProbs[this.#children.get(context, word)];
      if (Number.isFinite(own)) return backoff + own;
      backoff += this.backoffs[context];
    }
    return backoff + IMPOSSIBLE;
  }

  /** Which option to take at each place for the likeliest sentence, by beam search. Ties go to the first. */
  choose(options: readonly (readonly string[])[]): number[] {
    interface Path {
      history: number[];
      score: number;
      option: number;
      previous?: Path;
    }
    let paths: Path[] = [{ history: [this.idOf(START)], score: 0, option: 0 }];
    for (const words of [...options, [END]]) {
      const best = new Map<string, Path>();
      for (const previous of paths) {
        for (const [option, word] of words.map((text) => this.idOf(text)).entries()) {
          const score = previous.score + this.logProb(previous.history, word);
          const history = [...previous.history, word].slice(-Math.max(1, this.order - 1));
          if (score > (best.get(history.join())?.score ?? -Infinity))
            best.set(history.join(), { history, score, option, previous });
        }
      }
      paths = [...best.values()].sort((a, b) => b.score - a.score).slice(0, BEAM);
    }
    const chosen: number[] = [];
    for (let path = paths[0].previous; path?.previous; path = path.previous) chosen.push(path.option);
    return chosen.reverse();
  }
}
