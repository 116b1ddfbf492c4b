import { once } from "node:events";
import { relative } from "node:path";
import { TABLE_FORMATS, type Table } from "@morphgrid/report/table";
import type { Format } from "./options.ts";

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** Results go to standard output. */
export function print(format: Format, json: unknown, table: () => Table): void {
  process.stdout.write(format === "json" ? `${JSON.stringify(json, null, 2)}\n` : TABLE_FORMATS[format](table()));
}

/** Waits for a slow reader, so that a filter's memory stays flat. */
export async function write(text: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Messages go to standard error. */
export function say(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function shortPath(path: string): string {
  const short = relative(".", path);
  return short.startsWith("..") ? path : short || ".";
}
