/** Raise this when the tables change. An older database is then rebuilt from the folders. */
export const SCHEMA_VERSION = 2;

/** docs/store.md describes these tables for those who query them. */
export const SCHEMA = `
CREATE TABLE experiments (
  name TEXT PRIMARY KEY,
  axes TEXT NOT NULL,
  baseline TEXT NOT NULL,
  metric TEXT NOT NULL,
  hash TEXT NOT NULL
);
CREATE TABLE runs (
  name TEXT PRIMARY KEY,
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  cell TEXT NOT NULL,
  seed INTEGER NOT NULL,
  settings TEXT NOT NULL
);
CREATE TABLE run_steps (
  run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  role TEXT NOT NULL,
  step TEXT NOT NULL,
  PRIMARY KEY (run, role)
);
CREATE TABLE steps (
  key TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  settings TEXT NOT NULL,
  inputs TEXT NOT NULL,
  facts TEXT NOT NULL,
  morphgrid TEXT NOT NULL,
  seconds REAL NOT NULL,
  finished TEXT NOT NULL,
  has_files INTEGER NOT NULL
);
CREATE TABLE failures (
  step TEXT PRIMARY KEY,
  message TEXT NOT NULL
);
CREATE TABLE curves (
  step TEXT NOT NULL REFERENCES steps ON DELETE CASCADE,
  updates INTEGER NOT NULL,
  name TEXT NOT NULL,
  value REAL NOT NULL,
  PRIMARY KEY (step, updates, name)
);
CREATE TABLE step_scores (
  step TEXT NOT NULL REFERENCES steps ON DELETE CASCADE,
  test_set TEXT NOT NULL,
  metric TEXT NOT NULL,
  value REAL NOT NULL,
  signature TEXT NOT NULL,
  sentence_counts TEXT,
  PRIMARY KEY (step, test_set, metric)
);
CREATE VIEW scores AS
  SELECT runs.experiment, runs.name AS run, runs.cell, runs.seed, test_set, metric, value, signature
  FROM runs
  JOIN run_steps ON run_steps.run = runs.name AND role LIKE 'score%'
  JOIN step_scores USING (step);
PRAGMA user_version = ${SCHEMA_VERSION};
`;
