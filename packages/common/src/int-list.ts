/** A growing list of 32-bit integers, outside the JavaScript heap and half the size of an array. */
export class IntList {
  #items = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.#items.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.#items);
      this.#items = larger;
    }
    this.#items[this.length++] = value;
  }

  get(index: number): number {
    return this.#items[index];
  }

  set(index: number, value: number): void {
    this.#items[index] = value;
  }

  /** A view that is valid until the next push. */
  view(): Int32Array {
    return this.#items.subarray(0, this.length);
  }
}
