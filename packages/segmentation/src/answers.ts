import { detach } from "@morphgrid/common";
import { MAX_CACHED_WORDS } from "./text.ts";

/** What another program said of words. It is asked about many at once, and seldom twice about one. */
export class Answers<T> {
  readonly #known = new Map<string, T>();

  constructor(private readonly ask: (words: string[]) => Promise<T[]>) {}

  async prepare(words: Iterable<string>): Promise<void> {
    if (this.#known.size > MAX_CACHED_WORDS) this.#known.clear();
    const missing = [...new Set(words)].filter((word) => !this.#known.has(word)).map(detach);
    if (missing.length === 0) return;
    for (const [i, answer] of (await this.ask(missing)).entries()) this.#known.set(missing[i], answer);
  }

  get(word: string): T {
    const answer = this.#known.get(word);
    if (answer === undefined) throw new Error(`This segmenter's prepare() must be given "${word}" first.`);
    return answer;
  }
}
