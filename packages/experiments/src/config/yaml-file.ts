import { dirname, resolve } from "node:path";
import { describeError, InputError, isRecord, joinLines, readLines } from "@morphgrid/common";
import { isAlias, isMap, isNode, isSeq, LineCounter, parseDocument } from "yaml";
import type { Path } from "./validate.ts";

/** Values that a user wrote, and where each was written. */
export interface Source {
  value: Record<string, unknown>;
  /** Such as `study.yaml:12`. A key that is not there gives the place of its parent. */
  where(path: Path): string;
  /** The folder that a file name at this key is relative to. */
  folder(path: Path): string;
}

export interface YamlFile extends Source {
  text: string;
  /** A map's keys as written. JavaScript would put those that look like numbers first. */
  keysAt(path: Path): string[];
}

const MAX_LINES = 20_000;

export async function readYaml(file: string): Promise<YamlFile> {
  const lines = await readLines(file);
  if (lines.length > MAX_LINES) throw new InputError(`${file}: over 20,000 lines. Is this the right file?`);
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join("\n"), { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const place = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault) throw new InputError(`${place(fault.pos[0])}: ${fault.message}.`);
  let value: unknown;
  try {
    value = document.toJS();
    JSON.stringify(value);
  } catch (error) {
    throw new InputError(describeError(error, file).split("\n")[0]);
  }
  if (!isRecord(value)) throw new InputError(`${file}:1: expected settings, as lines of "key: value".`);

  function find(path: Path): { node: unknown; offset: number } {
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
      const start = pair?.key ?? (isSeq(node) ? node.items[Number(key)] : undefined);
      if (!isNode(start)) return { node: undefined, offset };
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
      if (isAlias(node)) node = node.resolve(document);
    }
    return { node, offset };
  }

  return {
    value,
    text: joinLines(lines),
    where: (path) => place(find(path).offset),
    folder: () => dirname(resolve(file)),
    keysAt(path) {
      const { node } = find(path);
      return isMap(node) ? node.items.map((item) => String(item.key)) : [];
    },
  };
}
