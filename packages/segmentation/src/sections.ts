import { gunzipSync, gzipSync } from "node:zlib";
import { InputError, joinLines } from "@morphgrid/common";
import type { z } from "zod";

/*
 * The file of a model that has several parts: a header, its settings as one line of JSON, then
 * sections. A section is a line with its name and length, and that many lines.
 */

const MAX_PACKED_BYTES = 200e6;

export function formatSections(header: string, settings: object, sections: Record<string, readonly string[]>): string {
  const parts = Object.entries(sections).map(([name, lines]) => `[${name}] ${lines.length}\n${joinLines(lines)}`);
  return `${header}\n${JSON.stringify(settings)}\n${parts.join("")}`;
}

/** Lines for `Sections.counts`. */
export function formatCounts(counts: Iterable<readonly [string, number | string]>): string[] {
  return Array.from(counts, ([text, count]) => `${text}\t${count}`);
}

/** Lines for `Sections.bytes`. A model holds the files that it needs, so that it works wherever it goes. */
export function packBytes(bytes: Buffer, name: string): string[] {
  if (bytes.length > MAX_PACKED_BYTES) throw new InputError(`${name} is over 200 MB, too large to be part of a model.`);
  return gzipSync(bytes)
    .toString("base64")
    .match(/.{1,65536}/g) as string[];
}

export class Sections {
  readonly #places = new Map<string, { start: number; length: number }>();

  constructor(
    private readonly lines: readonly string[],
    private readonly name: string,
  ) {
    for (let at = 2; at < lines.length; at++) {
      if (lines[at] === "") continue;
      const [, title, length] = /^\[(.+)\] (\d+)$/s.exec(lines[at]) ?? this.#damaged(at);
      if (at + Number(length) >= lines.length) this.#damaged(lines.length - 1);
      this.#places.set(title, { start: at + 1, length: Number(length) });
      at += Number(length);
    }
  }

  #damaged(index: number): never {
    throw new InputError(`${this.name}:${index + 1}: the model is damaged or cut short.`);
  }

  #place(title: string): { start: number; length: number } {
    return this.#places.get(title) ?? this.#damaged(this.lines.length - 1);
  }

  settings<T>(schema: z.ZodType<T>): T {
    try {
      return schema.parse(JSON.parse(this.lines[1]));
    } catch {
      return this.#damaged(1);
    }
  }

  /** Each line's match of a pattern. */
  rows(title: string, pattern: RegExp): string[][] {
    const { start, length } = this.#place(title);
    return Array.from({ length }, (_, i) => pattern.exec(this.lines[start + i])?.slice(1) ?? this.#damaged(start + i));
  }

  counts(title: string): Map<string, number> {
    return new Map(this.rows(title, /^(.+)\t([1-9]\d*)$/s).map(([text, count]) => [text, Number(count)]));
  }

  bytes(title: string): Buffer {
    const { start, length } = this.#place(title);
    const packed = Buffer.from(this.lines.slice(start, start + length).join(""), "base64");
    try {
      return gunzipSync(packed, { maxOutputLength: MAX_PACKED_BYTES });
    } catch {
      return this.#damaged(start);
    }
  }
}
