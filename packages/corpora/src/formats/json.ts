import { describeError, InputError, isBlank, isRecord, readLineBatches, readTextBytes } from "@morphgrid/common";
import type { Pair, ReadOptions } from "./reader.ts";
import { type Item, pairsOfRecords } from "./records.ts";

function parseRecord(text: string, place: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {}
  throw new InputError(`${place}: not a JSON object. Give one whole object on each line, or one array of objects.`);
}

async function* linesOf(path: string): AsyncGenerator<Item[]> {
  let line = 0;
  for await (const lines of readLineBatches(path))
    yield lines.flatMap((text) => {
      line++;
      return isBlank(text) ? [] : { line, record: parseRecord(text, `${path}:${line}`) };
    });
}

/** Items count as lines, since the whole array may stand on one. */
async function* itemsOf(path: string): AsyncGenerator<Item[]> {
  const { JSONParser } = await import("@streamparser/json");
  const parser = new JSONParser({ paths: ["$.*"], keepStack: false });
  const items: Item[] = [];
  parser.onValue = ({ value, key }) => {
    if (!isRecord(value)) throw new Error(`item ${Number(key) + 1} is not an object`);
    items.push({ line: Number(key) + 1, record: value });
  };
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let line = 1;
  try {
    for await (const bytes of readTextBytes(path)) {
      for (const text of decoder.decode(bytes, { stream: true }).split(/(?<=\n)/)) {
        parser.write(text);
        if (text.endsWith("\n")) line++;
      }
      yield items.splice(0);
    }
  } catch (error) {
    throw new InputError(describeError(error, `${path}:${line}`));
  }
  if (!parser.isEnded) throw new InputError(`${path}:${line}: the array is never closed; is the file cut short?`);
}

async function isArray(path: string): Promise<boolean> {
  try {
    for await (const bytes of readTextBytes(path)) return /^\s*\[/.test(String(bytes));
  } catch {
    // Reading it as lines gives the error with its place.
  }
  return false;
}

/** One object a line, or one array of objects. Standard input cannot be looked at twice, so it must be lines. */
export async function* readJson(path: string, options: ReadOptions): AsyncGenerator<Pair[]> {
  yield* pairsOfRecords(path, path !== "-" && (await isArray(path)) ? itemsOf(path) : linesOf(path), options);
}
