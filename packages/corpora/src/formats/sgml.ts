import { InputError, readLineBatches } from "@morphgrid/common";
import { oneLine, type Segment } from "./reader.ts";

function attribute(tag: string, name: string): string {
  return new RegExp(`\\s${name}\\s*=\\s*["']?([^"'>]*)`, "i").exec(tag)?.[1].trim() ?? "";
}

/**
 * WMT's test sets until 2020. They are not well-formed: segments hold bare `&` and `<`, which a
 * parser would refuse or swallow. As in sacreBLEU, what is between the tags is taken as it stands.
 */
export async function* readSgml(path: string): AsyncGenerator<Segment[]> {
  let line = 0;
  let document = "";
  let open: { id: string; text: string; line: number } | undefined;
  for await (const lines of readLineBatches(path)) {
    const segments: Segment[] = [];
    for (const text of lines) {
      line++;
      for (const [i, part] of text.split(/(<(?:doc|seg)\s[^<>]*>|<\/seg>)/i).entries()) {
        if (i % 2 === 0) {
          if (open) open.text += i === 0 ? `\n${part}` : part;
        } else if (part[1] === "/") {
          if (!open) throw new InputError(`${path}:${line}: </seg> closes nothing.`);
          segments.push({ id: open.id, document, text: oneLine(open.text) });
          open = undefined;
        } else if (open) throw new InputError(`${path}:${open.line}: this <seg> is never closed.`);
        else if (/^<doc/i.test(part)) document = attribute(part, "docid");
        else open = { id: `${document} ${attribute(part, "id")}`, text: "", line };
      }
    }
    yield segments;
  }
  if (open) throw new InputError(`${path}:${open.line}: this <seg> is never closed; is the file cut short?`);
}
