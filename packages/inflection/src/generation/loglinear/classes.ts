import { PairTable, Symbols } from "@morphgrid/common";

const ROUNDS = 4;

const entropyTerm = (count: number): number => (count > 0 ? count * Math.log(count) : 0);

/**
 * Puts words that are followed by the same words into one class, by predictive exchange: each word in turn moves to
 * the class that makes the text likeliest. Words seen once get none.
 */
export function learnClasses(sentences: Iterable<readonly string[]>, classCount: number): Map<string, number> {
  const [words, bigrams] = [new Symbols(), new PairTable()];
  const [counts, bigramCounts]: number[][] = [[], []];
  for (const sentence of sentences) {
    const ids = [...sentence, ""].map((word) => words.id(word));
    for (let i = 0; i + 1 < ids.length; i++) {
      counts[ids[i]] = (counts[ids[i]] ?? 0) + 1;
      const bigram = bigrams.get(ids[i], ids[i + 1]);
      if (bigram >= 0) bigramCounts[bigram]++;
      else bigrams.add(ids[i], ids[i + 1], bigramCounts.push(1) - 1);
    }
  }
  const followers = words.texts.map((): [number, number][] => []);
  for (const [word, next, bigram] of bigrams.entries()) followers[word].push([next, bigramCounts[bigram]]);
  const ranked = [...words.texts.keys()].filter((word) => counts[word] > 1).sort((a, b) => counts[b] - counts[a]);
  const classes = new Map(ranked.map((word, rank) => [word, rank % classCount]));

  const [sizes, before] = [new Int32Array(classCount), new Int32Array(words.texts.length * classCount)];
  function move(word: number, into: number, sign: number): void {
    sizes[into] += sign * counts[word];
    for (const [next, count] of followers[word]) before[next * classCount + into] += sign * count;
  }
  for (const [word, own] of classes) move(word, own, 1);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [word, own] of classes) {
      move(word, own, -1);
      const gains = Array.from(sizes, (size) => entropyTerm(size) - entropyTerm(size + counts[word]));
      for (const [next, count] of followers[word]) {
        for (let other = 0; other < classCount; other++) {
          const known = before[next * classCount + other];
          gains[other] += entropyTerm(known + count) - entropyTerm(known);
        }
      }
      const best = gains.indexOf(Math.max(...gains));
      classes.set(word, best);
      move(word, best, 1);
    }
  }
  return new Map([...classes].map(([word, own]) => [words.texts[word], own]));
}
