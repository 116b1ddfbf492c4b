import { detach } from "./lines.ts";

/** Numbers strings in order of first appearance. */
export class Symbols {
  readonly texts: string[] = [];
  readonly #ids = new Map<string, number>();

  find(text: string): number | undefined {
    return this.#ids.get(text);
  }

  id(text: string): number {
    let id = this.#ids.get(text);
    if (id === undefined) {
      id = this.texts.push(detach(text)) - 1;
      this.#ids.set(this.texts[id], id);
    }
    return id;
  }
}
