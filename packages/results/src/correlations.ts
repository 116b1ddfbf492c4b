import { mean } from "@morphgrid/common";
import { pearson, scaleOf, spearman } from "@morphgrid/evaluation";
import { countsOf, metricsOf, type Study, scoreOf, scoreStep } from "./study.ts";

export interface Correlation {
  first: string;
  second: string;
  set: string;
  /** Over the runs' scores. */
  pearson: number | null;
  spearman: number | null;
  /** Pearson's over one run's sentences, as a mean over runs. */
  sentences: number | null;
}

/** More change no digit that is shown. */
const RUNS_FOR_SENTENCES = 24;

/** Over the runs that every metric has scored. */
export function correlateMetrics(study: Study): { runs: number; correlations: Correlation[] } {
  const metrics = metricsOf(study.record);
  const runs = study.record.runs.filter((run) =>
    metrics.every((metric) => scoreOf(study, scoreStep(run, metric), metric)),
  );
  const sample = runs.filter((_, i) => i % Math.ceil(runs.length / RUNS_FOR_SENTENCES) === 0);
  const scores = metrics.map((metric) => {
    const { score, scoreSentence = score } = scaleOf(metric);
    return {
      metric,
      ofRuns: runs.map((run) => scoreOf(study, scoreStep(run, metric), metric)?.value as number),
      ofSentences: sample.map((run) => countsOf(study, run, metric).map((counts) => scoreSentence(counts))),
    };
  });
  const correlations = scores.flatMap((a, i) =>
    scores.slice(i + 1).map((b) => {
      const within = a.ofSentences.flatMap((own, run) => pearson(own, b.ofSentences[run]) ?? []);
      const enough = runs.length > 2;
      return {
        first: a.metric,
        second: b.metric,
        set: study.testSet,
        pearson: enough ? pearson(a.ofRuns, b.ofRuns) : null,
        spearman: enough ? spearman(a.ofRuns, b.ofRuns) : null,
        sentences: within.length > 0 ? mean(within) : null,
      };
    }),
  );
  return { runs: runs.length, correlations };
}
