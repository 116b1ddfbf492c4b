/// <reference path="../jstat.d.ts" />
import { mean, sum } from "@morphgrid/common";
import jStat from "jstat";

export interface Effect {
  predictor: string;
  /** The change in the outcome for one standard deviation of the predictor, the others being equal. */
  slope: number;
  error: number;
  deviation: number;
}

export interface Regression {
  sentences: number;
  rSquared: number;
  effects: Effect[];
}

/** Fewer sentences say nothing. */
const MIN_SENTENCES = 30;

function dot(a: readonly number[], b: readonly number[]): number {
  return sum(a.map((value, i) => value * b[i]));
}

function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

/**
 * Least squares with an intercept. The errors allow for unequal variances (HC1), since short sentences' scores
 * spread more. Predictors that do not vary are left out; nothing is given if the rest cannot be told apart.
 */
export function regress(
  outcomes: readonly number[],
  predictors: Record<string, readonly number[]>,
): Regression | undefined {
  const count = outcomes.length;
  const columns = Object.entries(predictors).flatMap(([predictor, raw]) => {
    const values = centred(raw);
    const deviation = Math.sqrt(dot(values, values) / count);
    return deviation > 1e-9 ? { predictor, deviation, values: values.map((value) => value / deviation) } : [];
  });
  const y = centred(outcomes);
  if (count < MIN_SENTENCES || columns.length === 0 || dot(y, y) === 0) return undefined;
  const inverse = jStat.inv(columns.map((a) => columns.map((b) => dot(a.values, b.values) / count)));
  if (!inverse.flat().every((value) => Math.abs(value) < 1e6)) return undefined;
  const rows = y.map((_, i) => columns.map(({ values }) => values[i]));
  // A slope is a weighted sum of the outcomes.
  const weights = inverse.map((own) => rows.map((row) => dot(own, row) / count));
  const slopes = weights.map((own) => dot(own, y));
  const residuals = y.map((value, i) => value - dot(slopes, rows[i]));
  const correction = count / (count - columns.length - 1);
  return {
    sentences: count,
    rSquared: 1 - dot(residuals, residuals) / dot(y, y),
    effects: columns.map(({ predictor, deviation }, k) => ({
      predictor,
      slope: slopes[k],
      error: Math.sqrt(correction * sum(residuals.map((residual, i) => (residual * weights[k][i]) ** 2))),
      deviation,
    })),
  };
}
