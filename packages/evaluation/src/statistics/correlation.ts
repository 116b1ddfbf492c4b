import { mean } from "@morphgrid/common";

/** Null if either list does not vary. */
export function pearson(xs: readonly number[], ys: readonly number[]): number | null {
  const [xMean, yMean] = [mean(xs), mean(ys)];
  let [xx, yy, xy] = [0, 0, 0];
  for (const [i, x] of xs.entries()) {
    xx += (x - xMean) ** 2;
    yy += (ys[i] - yMean) ** 2;
    xy += (x - xMean) * (ys[i] - yMean);
  }
  return xx > 1e-18 && yy > 1e-18 ? xy / Math.sqrt(xx * yy) : null;
}

/** Equal values share their mean rank. */
function ranks(values: readonly number[]): number[] {
  const spans = new Map<number, [first: number, last: number]>();
  for (const [rank, value] of values.toSorted((a, b) => a - b).entries())
    spans.set(value, [spans.get(value)?.[0] ?? rank, rank]);
  return values.map((value) => mean(spans.get(value) as number[]));
}

export function spearman(xs: readonly number[], ys: readonly number[]): number | null {
  return pearson(ranks(xs), ranks(ys));
}
