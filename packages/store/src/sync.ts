import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, sha256 } from "@morphgrid/common";
import type { Database } from "better-sqlite3";
import { countsAsJson, countsFile, type ExperimentRecord, type Manifest } from "./records.ts";
import type { Store } from "./store.ts";

function insert(database: Database, table: string, rows: readonly unknown[][]): void {
  if (rows.length === 0) return;
  const statement = database.prepare(`INSERT INTO ${table} VALUES (${rows[0].map(() => "?").join()})`);
  for (const row of rows)
    statement.run(row.map((value) => (value && typeof value === "object" ? JSON.stringify(value) : value)));
}

/** Makes a table's rows follow `wanted`, which maps each key to a stamp of its present state. */
function reconcile<Stamp>(
  database: Database,
  [table, keyColumn, stampColumn]: [string, string, string],
  wanted: Map<string, Stamp>,
  load: (key: string, stamp: Stamp) => void,
): void {
  const known = new Map(
    database.prepare(`SELECT ${keyColumn}, ${stampColumn} FROM ${table}`).raw().all() as [string, Stamp][],
  );
  const remove = database.prepare(`DELETE FROM ${table} WHERE ${keyColumn} = ?`);
  for (const [key, stamp] of known) if (wanted.get(key) !== stamp) remove.run(key);
  for (const [key, stamp] of wanted) if (known.get(key) !== stamp) load(key, stamp);
}

function loadExperiment(
  database: Database,
  { name, axes, baseline, metric, runs }: ExperimentRecord,
  hash: string,
): void {
  insert(database, "experiments", [[name, axes, baseline, metric, hash]]);
  insert(
    database,
    "runs",
    runs.map((run) => [run.name, name, run.cell, run.seed, run.settings]),
  );
  insert(
    database,
    "run_steps",
    runs.flatMap((run) => Object.entries(run.steps).map((entry) => [run.name, ...entry])),
  );
}

function loadStep(database: Database, store: Store, manifest: Manifest, hasFiles: number): void {
  const { key, kind, settings, inputs, facts, morphgrid, seconds, finished, curve = [], scores = [] } = manifest;
  insert(database, "steps", [[key, kind, settings, inputs, facts, morphgrid, seconds, finished, hasFiles]]);
  const points = curve.flatMap(({ update, ...values }) =>
    Object.entries(values).map((entry) => [key, update, ...entry]),
  );
  insert(database, "curves", points);
  const rows = scores.map(({ testSet, metric, value, signature }) => {
    const table = ifPresent(() => readFileSync(join(store.folder(key), countsFile(testSet, metric)), "utf8"));
    const counts = table && countsAsJson(table);
    return [key, testSet, metric, value, signature, counts ?? null];
  });
  insert(database, "step_scores", rows);
}

/** Brings the database up to date with the folders, reading only what is new. */
export function syncDatabase(database: Database, store: Store): void {
  const records = new Map(store.experiments().map((record) => [record.name, record]));
  const hashes = new Map([...records].map(([name, record]) => [name, sha256(JSON.stringify(record))]));
  reconcile(database, ["experiments", "name", "hash"], hashes, (name, hash) =>
    loadExperiment(database, records.get(name) as ExperimentRecord, hash),
  );

  const steps = new Map(store.keys("records").map((key) => [key, 0]));
  for (const key of store.keys("steps")) if (store.hasFiles(key)) steps.set(key, 1);
  reconcile(database, ["steps", "key", "has_files"], steps, (key, hasFiles) => {
    const manifest = store.manifest(key);
    if (manifest) loadStep(database, store, manifest, hasFiles);
  });

  const failures = new Map<string, string>();
  for (const key of store.keys("work")) {
    const failure = store.workspace(key).read("failure");
    if (failure && !steps.get(key)) failures.set(key, failure.message);
  }
  reconcile(database, ["failures", "step", "message"], failures, (...row) => insert(database, "failures", [row]));
}
