import { seededRandom, shuffle, sum } from "@morphgrid/common";

const ATTEMPTS = 200;

function everyCombination(sizes: readonly number[]): number[][] {
  return sizes.reduce<number[][]>(
    (rows, size) => rows.flatMap((row) => Array.from({ length: size }, (_, i) => [...row, i])),
    [[]],
  );
}

/** High where two rows are close. Equal rows cost far more than any others. */
function crowding(rows: readonly number[][], sizes: readonly number[]): number {
  const distance = (a: number[], b: number[]): number => sum(a.map((value, i) => ((value - b[i]) / sizes[i]) ** 2));
  return sum(rows.flatMap((row, i) => rows.slice(i + 1).map((other) => 1 / (distance(row, other) + 1e-9))));
}

/**
 * The trials to run, each as an index into every setting's values. All combinations if the budget allows; otherwise a
 * Latin hypercube, in which each value occurs about equally often and the trials lie far apart. It never changes.
 */
export function sampleTrials(sizes: readonly number[], budget: number): number[][] {
  if (sizes.reduce((product, size) => product * size, 1) <= budget) return everyCombination(sizes);
  const random = seededRandom(1);
  let best = { rows: [] as number[][], cost: Infinity };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const level = (i: number, size: number): number =>
      size > budget ? Math.round((i * (size - 1)) / (budget - 1)) : Math.floor(((i + 0.5) * size) / budget);
    const columns = sizes.map((size) =>
      shuffle(
        Array.from({ length: budget }, (_, i) => level(i, size)),
        random,
      ),
    );
    const rows = Array.from({ length: budget }, (_, i) => columns.map((column) => column[i]));
    const cost = crowding(rows, sizes);
    if (cost < best.cost) best = { rows, cost };
  }
  const distinct = [...new Map(best.rows.map((row) => [row.join(), row])).values()];
  return distinct.sort((a, b) => a.map((value, i) => value - b[i]).find(Boolean) ?? 0);
}
