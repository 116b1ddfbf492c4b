import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IntList } from "@morphgrid/common";

/** Writes 32-bit numbers in NumPy's format, version 1.0, which the worker maps into memory. */
export function writeNpy(folder: string, name: string, values: Int32Array | Float32Array): void {
  const type = values instanceof Int32Array ? "i4" : "f4";
  const description = `{'descr': '<${type}', 'fortran_order': False, 'shape': (${values.length},), }`;
  const path = join(folder, `${name}.npy`);
  // Ten bytes of magic, version and length (0x76), then the description, padded to 128 in all.
  writeFileSync(path, `\x93NUMPY\x01\x00\x76\x00${description.padEnd(0x75)}\n`, "latin1");
  appendFileSync(path, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
}

/** Sequences laid end to end, with the offset at which each starts. */
export class Ragged {
  readonly #values = new IntList();
  readonly #offsets = new IntList();

  constructor() {
    this.#offsets.push(0);
  }

  /** Returns the sequence's index. */
  add(values: readonly number[]): number {
    for (const value of values) this.#values.push(value);
    this.#offsets.push(this.#values.length);
    return this.#offsets.length - 2;
  }

  get items(): number {
    return this.#values.length;
  }

  write(folder: string, name: string): void {
    writeNpy(folder, name, this.#values.view());
    writeNpy(folder, `${name}.offsets`, this.#offsets.view());
  }
}
