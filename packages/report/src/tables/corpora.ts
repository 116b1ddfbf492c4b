import { groupBy, plural } from "@morphgrid/common";
import type { CheckReport, CorpusFacts, Finding } from "@morphgrid/corpora";
import { describeShared, type Study } from "@morphgrid/results";
import type { Table } from "./table.ts";

export function findingsTable(findings: readonly Finding[]): Table {
  return {
    columns: [
      { title: "severity" },
      { title: "kind" },
      { title: "from", format: String },
      { title: "to", format: String },
      { title: "message" },
    ],
    rows: findings.map(({ severity, kind, from, to, message }) => [severity, kind, from, to, message]),
  };
}

/** `measured` says whether the unseen-word rate comes from held-out text. */
export function describeStatistics(
  { words, types, typeTokenRatio, unseenRate }: CheckReport["source"],
  measured: boolean,
): string {
  const unseen = `${(100 * unseenRate).toFixed(1)}% of ${measured ? "held-out words unseen" : "new words expected to be unseen"}`;
  return `${plural(words, "word")}, ${plural(types, "type")} (ratio ${typeTokenRatio.toFixed(3)}), ${unseen}`;
}

/** What became of each corpus and, if there were any, what its check found. */
export function corpusTables({ manifest, record }: Study): Record<string, Table> {
  const corpora = [...groupBy(record.runs, (run) => run.steps.corpus)].map(([key, runs]) => ({
    cells:
      describeShared(
        runs.map(({ cell }) => cell),
        record.axes,
      ) || "all",
    manifest: manifest(key),
  }));
  const findings = corpora.flatMap(({ cells, manifest }) =>
    ((manifest?.facts as CorpusFacts | undefined)?.checks ?? []).flatMap(({ part, file, findings }) =>
      findingsTable(findings).rows.map((row) => [cells, file > 1 ? `${part} ${file}` : part, ...row]),
    ),
  );
  const data = {
    columns: [{ title: "cells" }, { title: "corpus" }],
    rows: corpora.map(({ cells, manifest }) => [cells, manifest?.summary ?? "not prepared yet"]),
  };
  const columns = [{ title: "cells" }, { title: "part" }, ...findingsTable([]).columns];
  return findings.length > 0 ? { Data: data, "Corpus findings": { columns, rows: findings } } : { Data: data };
}
