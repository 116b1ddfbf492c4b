import { createRequire } from "node:module";
import type Sqlite from "better-sqlite3";

/**
 * Version 13 ships its binaries, which matters since npm 12 runs no install scripts, but it needs Node 22.
 * Both are optional dependencies, so that an install goes on without the one that does not fit.
 */
const PACKAGE = Number.parseInt(process.versions.node, 10) >= 22 ? "better-sqlite3-13" : "better-sqlite3";

function loadSqlite(): typeof Sqlite {
  try {
    const loaded: typeof Sqlite = createRequire(import.meta.url)(PACKAGE);
    // The binary is loaded with the first database.
    new loaded(":memory:").close();
    return loaded;
  } catch (error) {
    throw new Error(
      `SQLite does not load on Node ${process.versions.node}: ${(error as Error).message.split("\n")[0]}\n` +
        "Install morphgrid again with this Node, and with its optional dependencies. " +
        "Node 20 also needs install scripts to run, and may need a C++ compiler.",
    );
  }
}

export function openSqlite(path: string, options?: Sqlite.Options): Sqlite.Database {
  const Database = loadSqlite();
  try {
    return new Database(path, options);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}
