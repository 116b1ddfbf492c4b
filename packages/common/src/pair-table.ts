const EMPTY = -1;

/** A hash map from a pair of symbol ids to a number. A `Map` would need a string or boxed key. */
export class PairTable {
  /** Three numbers a slot: left, right, value. */
  #slots = new Int32Array(3 << 10).fill(EMPTY);
  #bits = 10;
  #size = 0;

  #find(left: number, right: number): number {
    const slots = this.#slots;
    const mask = (1 << this.#bits) - 1;
    let slot = Math.imul(Math.imul(left, 0x85ebca6b) + right, 0x9e3779b1) >>> (32 - this.#bits);
    while (slots[3 * slot] !== EMPTY && (slots[3 * slot] !== left || slots[3 * slot + 1] !== right)) {
      slot = (slot + 1) & mask;
    }
    return 3 * slot;
  }

  /** The pair's value, or -1. */
  get(left: number, right: number): number {
    return this.#slots[this.#find(left, right) + 2];
  }

  /** Adds a pair that is not in the table yet. */
  add(left: number, right: number, value: number): void {
    if (++this.#size > 1 << (this.#bits - 1)) this.#grow();
    this.#put(left, right, value);
  }

  *entries(): Generator<[left: number, right: number, value: number]> {
    const slots = this.#slots;
    for (let at = 0; at < slots.length; at += 3)
      if (slots[at] !== EMPTY) yield [slots[at], slots[at + 1], slots[at + 2]];
  }

  #put(left: number, right: number, value: number): void {
    const at = this.#find(left, right);
    this.#slots[at] = left;
    this.#slots[at + 1] = right;
    this.#slots[at + 2] = value;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(3 << ++this.#bits).fill(EMPTY);
    for (let at = 0; at < old.length; at += 3) {
      if (old[at] !== EMPTY) this.#put(old[at], old[at + 1], old[at + 2]);
    }
  }
}
