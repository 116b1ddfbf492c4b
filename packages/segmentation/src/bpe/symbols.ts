/** Glued to a word's last character, so that word-final pieces are symbols of their own. */
export const END_OF_WORD = "</w>";

export type Merge = readonly [left: string, right: string];

/** Numbers symbols in order of first appearance. */
export class Symbols {
  readonly texts: string[] = [];
  readonly #ids = new Map<string, number>();

  id(text: string): number {
    let id = this.#ids.get(text);
    if (id === undefined) {
      id = this.texts.push(text) - 1;
      this.#ids.set(text, id);
    }
    return id;
  }
}
