import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { errorCode } from "./errors.ts";
import { ifPresent, listFolder } from "./files.ts";

/*
 * An exclusive claim on a folder that works across hosts on NFS. The holder is the owner of the
 * highest `claim.N`, and the only way in is to create the next one, so two processes cannot both
 * take over from a dead holder. Lock libraries delete a stale lock, which is racy, and cannot tell
 * that a holder on this host was killed until a timeout has passed.
 */

const HEARTBEAT_MS = 5_000;
/** Longer than NFS caches file times (60 s by default). */
const STALE_MS = 120_000;

export interface Claim {
  /** Aborts once another process has taken over, as it may while this one is suspended. */
  lost: AbortSignal;
  /** Looks at once, and does not wait for the next heartbeat. */
  isLost(): boolean;
  release(): void;
}

function latestClaim(folder: string): number {
  return Math.max(0, ...listFolder(folder).map((name) => Number(/^claim\.(\d+)$/.exec(name)?.[1] ?? 0)));
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
  // A killed process stays in the table, as a zombie, until its parent collects it.
  return !/\) Z /.test(ifPresent(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");
}

function isHeld(path: string): boolean {
  return (
    ifPresent(() => {
      const [host, pid] = readFileSync(path, "utf8").split(" ");
      const fresh = Date.now() - statSync(path).mtimeMs < STALE_MS;
      return fresh && (host !== hostname() || isAlive(Number(pid)));
    }) ?? false
  );
}

export function isClaimed(folder: string): boolean {
  return isHeld(join(folder, `claim.${latestClaim(folder)}`));
}

/** Claims the folder, making it if need be, unless a live process holds it. */
export function tryClaim(folder: string): Claim | undefined {
  const latest = latestClaim(folder);
  if (isHeld(join(folder, `claim.${latest}`))) return undefined;
  const path = join(folder, `claim.${latest + 1}`);
  const draft = `${path}.${randomUUID()}`;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, `${hostname()} ${process.pid}`);
    linkSync(draft, path);
  } catch (error) {
    // ENOENT: the last holder finished and removed the folder just now.
    if (errorCode(error) === "EEXIST" || errorCode(error) === "ENOENT") return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const lost = new AbortController();
  function isLost(): boolean {
    if (latestClaim(folder) !== latest + 1) lost.abort();
    return lost.signal.aborted;
  }
  const beat = async (): Promise<unknown> => isLost() || utimes(path, new Date(), new Date());
  const heartbeat = setInterval(() => beat().catch(() => {}), HEARTBEAT_MS).unref();
  return {
    lost: lost.signal,
    isLost,
    release() {
      clearInterval(heartbeat);
      ifPresent(() => utimesSync(path, 0, 0));
    },
  };
}
