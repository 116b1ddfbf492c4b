import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

const SCRIPT = /\.(py|sh|bash|[cm]?[jt]s|pl|rb|r|awk|sed|ya?ml)$/i;
const LARGEST_SCRIPT = 1e6;

/**
 * The files that shell commands name by absolute paths, outside the system's own folders. A command's folder holds
 * nothing but its `files`, so these are the only others whose editing could change what it does.
 */
export function filesNamedIn(command: unknown): string[] {
  return pathsNamedIn(command).filter((path) => sizeOf(path) !== undefined);
}

export function pathsNamedIn(...commands: unknown[]): string[] {
  const lines = commands.filter((command) => typeof command === "string");
  const split = (line: string): string[] =>
    line.replace(/>+\s*\S+/g, "").match(/"[^"]*"|'[^']*'|[^\s"'=<;|&()]+/g) ?? [];
  // A quoted word is a path with spaces, or itself a command.
  const words = lines
    .flatMap(split)
    .flatMap((word) => (/^["']/.test(word) ? [word, ...split(word.slice(1, -1))] : word));
  const paths = words.map((word) => word.replace(/^["']|["']$/g, "").replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, homedir));
  return [...new Set(paths.filter((path) => /^\/(?!(usr|bin|dev|proc)\/)/.test(path)).map((path) => resolve(path)))];
}

function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    // Such as a pattern for sed, which only looks like a path.
    return undefined;
  }
}

/** The texts of those files that are scripts or settings, and not data, by their paths. */
export function readScripts(paths: Iterable<string>): Record<string, string> {
  const scripts = [...paths].filter((path) => SCRIPT.test(path) && (sizeOf(path) ?? Infinity) < LARGEST_SCRIPT);
  return Object.fromEntries(scripts.map((path) => [path, readFileSync(path, "utf8")]));
}
