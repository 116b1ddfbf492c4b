/** A binary heap whose first item is the one that `precedes` all others. */
export class Heap<T> {
  readonly #items: T[] = [];

  constructor(private readonly precedes: (a: T, b: T) => boolean) {}

  push(item: T): void {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.precedes(item, items[(at - 1) >> 1]); at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): T | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop();
    if (last === undefined || items.length === 0) return last;
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && this.precedes(items[child + 1], items[child])) child++;
      if (!this.precedes(items[child], last)) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return first;
  }
}

/** A heap of numbers, smallest first. Without a comparison function or boxing, it suits inner loops. */
export class NumberHeap {
  #items = new Float64Array(64);
  #size = 0;

  /** Infinity if the heap is empty. */
  get first(): number {
    return this.#size > 0 ? this.#items[0] : Infinity;
  }

  push(item: number): void {
    if (this.#size === this.#items.length) {
      const larger = new Float64Array(2 * this.#size);
      larger.set(this.#items);
      this.#items = larger;
    }
    const items = this.#items;
    let at = this.#size++;
    for (; at > 0 && item < items[(at - 1) >> 1]; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): number {
    const items = this.#items;
    const first = items[0];
    const size = --this.#size;
    const last = items[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && items[child + 1] < items[child]) child++;
      if (items[child] >= last) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return first;
  }
}
