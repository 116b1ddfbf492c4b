/** A fault in what the user supplied. Commands print its message alone and exit with code 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Work that stopped because it was asked to. It can go on later. */
export class Interrupted extends Error {
  override name = "Interrupted";
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EDQUOT: "the disk quota is used up",
  EISDIR: "this is a folder, not a file",
  ENOENT: "no such file",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of this path is not a folder",
  EROFS: "the file system is read-only",
  SQLITE_FULL: "the disk is full",
  Z_BUF_ERROR: "the gzip file is cut short",
  Z_DATA_ERROR: "not a valid gzip file",
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** An error's cause in plain words, after the path it concerns if that is known. */
export function describeError(error: unknown, path?: string): string {
  const cause = SYSTEM_CAUSES[errorCode(error) ?? ""];
  const place = path ?? (cause && (error as NodeJS.ErrnoException).path);
  const text = cause ?? (error instanceof Error ? error.message : String(error));
  return place ? `${place}: ${text}` : text;
}
