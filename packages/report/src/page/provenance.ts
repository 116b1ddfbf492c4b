import { type Cell, cellsOf, describeLabels, type Study } from "@morphgrid/results";
import { isScoreRole, type Manifest, plainRole, publicValue } from "@morphgrid/store";
import type { Table, Value } from "../tables/table.ts";
import { anchorOf, element, htmlTable } from "./html.ts";

function describeVersions({ morphgrid, version, facts }: Manifest): string {
  const worker = facts.torch ? [`PyTorch ${facts.torch}`, facts.device, facts.precision] : [];
  return [`morphgrid ${morphgrid}`, `step version ${version}`, ...worker].join(", ");
}

/** A step's settings name users' files by their SHA-256. */
function dataHashes({ settings }: Manifest): string[] {
  return [...new Set(JSON.stringify(settings).match(/\b[0-9a-f]{64}\b/g))];
}

function stepTable({ manifest }: Study, { runs }: Cell): Table {
  const shared = (role: string, key: string): boolean =>
    runs.length > 1 && runs.every(({ steps }) => steps[role] === key);
  const rows = runs.flatMap(({ seed, steps }, i) =>
    Object.entries(steps).flatMap(([role, key]): Value[][] => {
      const own = manifest(key);
      if (i > 0 && shared(role, key)) return [];
      const facts = own
        ? [own.finished.slice(0, 10), describeVersions(own), dataHashes(own).join(" ")]
        : ["not finished", null, null];
      return [[shared(role, key) ? "all" : seed, role, key, ...facts]];
    }),
  );
  const scores = Object.entries(runs[0].steps).flatMap(([role, key]) =>
    isScoreRole(plainRole(role)) ? (manifest(key)?.scores ?? []) : [],
  );
  return {
    columns: ["seed", "role", "step", "finished", "versions", "SHA-256 of the files read"].map((title) => ({ title })),
    rows,
    notes: [...new Set(scores.map(({ metric, signature }) => `${metric}: ${signature}`))],
  };
}

/** For each cell, its settings and the steps that made its numbers. */
export function provenance(study: Study): string {
  const sections = cellsOf(study.record).map((cell) => {
    const { seed: _, ...settings } = cell.runs[0].settings;
    const lines = Object.entries(settings).map(([group, values]) => `${group}: ${JSON.stringify(publicValue(values))}`);
    // A link to something inside makes a browser open the details.
    const body = `<div id="${anchorOf(cell.labels)}" class="steps">${element("pre", lines.join("\n"))}\n${htmlTable(stepTable(study, cell))}</div>`;
    return `<details>${element("summary", describeLabels(cell.labels) || "All runs")}\n${body}</details>`;
  });
  return sections.join("\n");
}
