import { mix32 } from "./hash.ts";

/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** The sfc32 generator. Equal seeds give equal numbers on every machine. */
export function seededRandom(seed: number): Random {
  const state = Int32Array.of(mix32(seed | 0), mix32(Math.floor(seed / 2 ** 32) + 1), 0x9e3779b9, 1);
  const next = (): number => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < 12; i++) next();
  return next;
}

/** Shuffles in place, and returns the same array. */
export function shuffle<T>(items: T[], random: Random): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}
