import { rmSync } from "node:fs";
import { errorCode } from "@morphgrid/common";
import type Sqlite from "better-sqlite3";
import { SCHEMA, SCHEMA_VERSION } from "./schema.ts";
import { openSqlite } from "./sqlite.ts";
import type { Store } from "./store.ts";
import { syncDatabase } from "./sync.ts";

const DATABASE_FILE = "morphgrid.sqlite";

export interface StoredStep {
  key: string;
  settings: Record<string, unknown>;
  inputs: Record<string, string>;
  facts: Record<string, unknown>;
  seconds: number;
}

/** The index of a store, up to date as of its opening. Only coordinating commands open it, never jobs. */
export class Database {
  private constructor(private readonly sqlite: Sqlite.Database) {}

  /** A database that is missing, damaged or of another version is rebuilt from the folders. */
  static open(store: Store): Database {
    const path = store.exists() ? store.path(DATABASE_FILE) : ":memory:";
    const sqlite = connect(path, store);
    if (sqlite) return new Database(sqlite);
    for (const file of [path, `${path}-journal`]) rmSync(file, { force: true });
    const rebuilt = connect(path, store);
    if (!rebuilt) throw new Error(`${path} cannot be rebuilt`);
    return new Database(rebuilt);
  }

  step(key: string): StoredStep | undefined {
    return this.#steps("key", key)[0];
  }

  /** Newest first. */
  stepsOfKind(kind: string): StoredStep[] {
    return this.#steps("kind", kind);
  }

  #steps(column: "key" | "kind", value: string): StoredStep[] {
    const query = `SELECT key, settings, inputs, facts, seconds FROM steps WHERE ${column} = ? ORDER BY finished DESC`;
    const rows = this.sqlite.prepare(query).raw().all(value) as [string, string, string, string, number][];
    return rows.map(([key, settings, inputs, facts, seconds]) => ({
      key,
      settings: JSON.parse(settings),
      inputs: JSON.parse(inputs),
      facts: JSON.parse(facts),
      seconds,
    }));
  }

  close(): void {
    this.sqlite.close();
  }
}

/** Keeps SQLite's default rollback journal: WAL needs shared memory, which NFS does not have. */
function connect(path: string, store: Store): Sqlite.Database | undefined {
  const sqlite = openSqlite(path, { timeout: 120_000 });
  const update = sqlite.transaction((): boolean => {
    const version = sqlite.pragma("user_version", { simple: true });
    if (version === 0) sqlite.exec(SCHEMA);
    else if (version !== SCHEMA_VERSION) return false;
    syncDatabase(sqlite, store);
    return true;
  });
  let usable = false;
  try {
    sqlite.pragma("foreign_keys = ON");
    usable = update.immediate();
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? "")) throw error;
  } finally {
    if (!usable) sqlite.close();
  }
  return usable ? sqlite : undefined;
}

export async function withDatabase<T>(store: Store, read: (database: Database) => T | Promise<T>): Promise<T> {
  const database = Database.open(store);
  try {
    return await read(database);
  } finally {
    database.close();
  }
}

export function updateDatabase(store: Store): void {
  Database.open(store).close();
}
