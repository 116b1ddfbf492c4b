import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, readFileSync, statSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  cachePath,
  describeError,
  formatBytes,
  hashFile,
  InputError,
  ifPresent,
  isArchive,
  listMembers,
  sha256,
  writeAtomically,
} from "@morphgrid/common";

export interface Download {
  /** Addresses to try in turn, where a service's spelling cannot be known beforehand. */
  urls: readonly string[];
  /** Failing those, ways in which the first may be cut into parts. The parts of one are joined, as far as they exist. */
  parts?: readonly (readonly string[])[];
  sha256?: string;
  /** What to tell the user if none of the addresses exists. */
  advice?: string;
}

export interface DownloadWatcher {
  say?(message: string): void;
  progress?(fraction: number): void;
}

interface Body {
  from: string;
  bytes: AsyncIterable<Uint8Array>;
  size?: number;
}

const SILENCE_MS = 60_000;
/** A break in the middle goes on from where it was. A machine that reaches nothing is not kept waiting. */
const RETRIES = {
  errorCodes: ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_BODY_TIMEOUT"],
  maxTimeout: 2 * SILENCE_MS,
  throwOnError: false,
};

function fileNameOf(url: string): string {
  return basename(new URL(url).pathname)
    .replace(/[^\w.+-]/g, "_")
    .replace(/^\.*$/, "download");
}

/** The file keeps its name, which tells its format. */
function cacheFile(url: string): string {
  return cachePath("downloads", sha256(url).slice(0, 16), fileNameOf(url));
}

async function request(url: string): Promise<Body | undefined> {
  // Node's own fetch ignores HTTPS_PROXY, without which many clusters reach nothing.
  const { EnvHttpProxyAgent, fetch, RetryAgent } = await import("undici");
  const agent = new EnvHttpProxyAgent({
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    keepAliveTimeout: 1,
  });
  const response = await fetch(url, {
    dispatcher: new RetryAgent(agent, RETRIES),
    headers: { "accept-encoding": "identity" },
  });
  if (response.ok && response.body)
    return { from: url, bytes: response.body, size: Number(response.headers.get("content-length")) || undefined };
  await response.body?.cancel();
  if (response.status === 404) return undefined;
  throw new Error(`the server answered ${response.status} ${response.statusText}`);
}

/** MORPHGRID_MIRROR is an address or a folder with files at HOST/PATH, as `wget -x` leaves them. It replaces the network. */
async function open(url: string, byName: boolean): Promise<Body | undefined> {
  const mirror = process.env.MORPHGRID_MIRROR;
  if (!mirror) return request(url);
  const { host, pathname } = new URL(url);
  if (/^https?:\/\//i.test(mirror)) return request(`${mirror.replace(/\/$/, "")}/${host}${pathname}`);
  const path = [join(mirror, host, pathname), ...(byName ? [join(mirror, fileNameOf(url))] : [])].find((each) =>
    existsSync(each),
  );
  return path ? { from: path, bytes: createReadStream(path), size: statSync(path).size } : undefined;
}

async function openParts(urls: readonly string[], byName: boolean): Promise<Body | undefined> {
  const first = await open(urls[0], byName);
  if (!first || urls.length === 1) return first;
  async function* joined({ bytes }: Body): AsyncGenerator<Uint8Array> {
    yield* bytes;
    yield* (await openParts(urls.slice(1), byName))?.bytes ?? [];
  }
  return { from: `${first.from} and its further parts`, bytes: joined(first) };
}

async function save(body: Body, path: string, expected: string | undefined, watcher: DownloadWatcher): Promise<void> {
  watcher.say?.(`Fetching ${body.from}${body.size ? ` (${formatBytes(body.size)})` : ""}`);
  const partial = join(dirname(dirname(path)), `partial-${randomUUID()}-${basename(path)}`);
  const hash = createHash("sha256");
  let [received, isPage] = [0, false];
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body.bytes) {
      if (received === 0) isPage = /^\s*<(!doctype html|html)\b/i.test(Buffer.from(chunk.subarray(0, 1000)).toString());
      hash.update(chunk);
      received += chunk.length;
      if (body.size) watcher.progress?.(received / body.size);
      yield chunk;
    }
  }
  await mkdir(dirname(partial), { recursive: true });
  try {
    await pipeline(watched, createWriteStream(partial, { flush: true })).catch((error) => {
      throw error.syscall === "write" ? error : new Error(`it broke off after ${received.toLocaleString("en")} bytes`);
    });
    const actual = hash.digest("hex");
    if (isPage && actual !== expected) throw new Error("the server sent a web page, perhaps one to log in on");
    if (expected && actual !== expected) throw new Error(`its SHA-256 is ${actual}, not ${expected}`);
    if (!expected && (await isArchive(partial)))
      await listMembers(partial).catch(() => Promise.reject(new Error("it is not a whole archive")));
    await mkdir(dirname(path), { recursive: true });
    writeAtomically(`${path}.sha256`, actual);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * The path of a download in the user's cache. A file enters the cache only whole and verified, and
 * is checked at every use: against its given checksum, or else the one that it arrived with.
 */
export async function download(
  { urls, parts = [], sha256: pinned, advice }: Download,
  watcher: DownloadWatcher = {},
): Promise<string> {
  const expected = pinned?.toLowerCase();
  for (const path of urls.map(cacheFile)) {
    const known = expected ?? ifPresent(() => readFileSync(`${path}.sha256`, "utf8"));
    if (existsSync(path) && (await hashFile(path)) === known) return path;
  }
  const mirror = process.env.MORPHGRID_MIRROR;
  for (const [url, ...from] of [...urls.map((url) => [url, url]), ...parts.map((each) => [urls[0], ...each])]) {
    try {
      // Names such as en-fi.txt.zip recur, so only a checksum makes it safe to go by name alone.
      const body = await openParts(from, expected !== undefined);
      if (!body) continue;
      await save(body, cacheFile(url), expected, watcher);
      return cacheFile(url);
    } catch (error) {
      const cause = describeError((error as Error).cause ?? error);
      throw new InputError(
        `Could not fetch ${url}${mirror ? ` from ${mirror}` : ""}: ${cause}. MORPHGRID_MIRROR can name a mirror or a local copy.`,
      );
    }
  }
  throw new InputError(`There is no ${urls[0]}${mirror ? ` in ${mirror}` : ""}.${advice ? ` ${advice}` : ""}`);
}
