import { detach } from "@morphgrid/common";
import { type Segmenter, splitMarkedWord, unmarkWord } from "@morphgrid/segmentation";

/** The worker relies on these ids. Text that spells one of them gets an id of its own. */
export const SPECIAL = ["<unk>", "<s>", "</s>"];
export const UNKNOWN = 0;
export const END = 2;
/** Tags start with this, and no word can. */
const TAG_MARK = " ";
const LONGEST_FALLBACK_PIECE = 32;

/** The tokens of a model, each with its marks (`kedi@@`, `￭.`), numbered in order of first use. */
export class Vocabulary {
  readonly #ids: Map<string, number>;

  constructor(readonly tokens: string[] = [...SPECIAL]) {
    this.#ids = new Map(tokens.map((token, id) => [token, id] as const).slice(SPECIAL.length));
  }

  add(token: string): number {
    let id = this.#ids.get(token);
    if (id === undefined) {
      id = this.tokens.push(detach(token)) - 1;
      this.#ids.set(this.tokens[id], id);
    }
    return id;
  }

  /** Gives consecutive ids to tags, and returns the first. */
  reserve(tags: readonly string[]): number {
    for (const tag of tags) this.tokens.push(TAG_MARK + tag);
    return this.tokens.length - tags.length;
  }

  /** The tokens of an output, without its tags. */
  decode(ids: readonly number[]): string[] {
    return ids.map((id) => this.tokens[id]).filter((token) => !token.startsWith(TAG_MARK));
  }

  /**
   * Ids for a word that training may not have seen, using only the first `limit` tokens. A piece
   * without an id is spelt with the longest pieces that have one.
   */
  encode(marked: string, segmenter: Segmenter, limit = this.tokens.length): number[] {
    if (segmenter.knows?.(unmarkWord(marked).word) === false) return [UNKNOWN];
    const find = (token: string): number | undefined => {
      const id = this.#ids.get(token);
      return id !== undefined && id < limit ? id : undefined;
    };
    return splitMarkedWord(marked, (word) => segmenter.split(word)).flatMap((token) => {
      const whole = find(token) ?? find(unmarkWord(token).word);
      return whole ?? (segmenter.knows ? UNKNOWN : spell(unmarkWord(token).word, find));
    });
  }
}

function spell(token: string, find: (token: string) => number | undefined): number[] {
  const continues = token.endsWith("@@");
  const characters = [...(continues ? token.slice(0, -2) : token)];
  const ids: number[] = [];
  for (let start = 0; start < characters.length; ) {
    let end = Math.min(characters.length, start + LONGEST_FALLBACK_PIECE) + 1;
    let id: number | undefined;
    while (id === undefined && --end > start) {
      id = find(characters.slice(start, end).join("") + (continues || end < characters.length ? "@@" : ""));
    }
    ids.push(id ?? find(characters[start]) ?? find(`${characters[start]}@@`) ?? UNKNOWN);
    start = Math.max(end, start + 1);
  }
  return ids;
}
