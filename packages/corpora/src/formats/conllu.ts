import { InputError, isBlank, plural, readLineBatches } from "@morphgrid/common";
import type { Segment } from "./reader.ts";

interface OpenSentence {
  id?: string;
  text?: string;
  spelt: string;
  /** The last word that a multiword token covers. */
  coveredTo: number;
}

/** The sentences of a treebank: its `# text` lines or, where those are missing, its surface tokens. */
export async function* readConllu(path: string): AsyncGenerator<Segment[]> {
  let line = 0;
  let sentence: OpenSentence = { spelt: "", coveredTo: 0 };

  function finish(): Segment[] {
    const { id, text, spelt } = sentence;
    if (spelt === "") return [];
    sentence = { spelt: "", coveredTo: 0 };
    return [{ id, text: text ?? spelt.trimEnd() }];
  }

  function take(text: string): Segment[] {
    line++;
    if (isBlank(text)) return finish();
    if (text.startsWith("#")) {
      const [, key, value] = /^#\s*(sent_id|text)\s*=(.*)$/s.exec(text) ?? [];
      if (key) sentence[key === "text" ? "text" : "id"] = value.trim();
      return [];
    }
    const fields = text.trimEnd().split("\t");
    const id = /^(\d+)(?:([-.])(\d+))?$/.exec(fields[0]);
    if (fields.length !== 10 || !id) {
      const fault = id
        ? `${plural(fields.length, "tab-separated field")} instead of 10`
        : "no word number at the start";
      throw new InputError(`${path}:${line}: not a CoNLL-U row: ${fault}.`);
    }
    if (id[2] === "." || Number(id[1]) <= sentence.coveredTo) return [];
    if (id[2] === "-") sentence.coveredTo = Number(id[3]);
    sentence.spelt += fields[1] + (fields[9].split("|").includes("SpaceAfter=No") ? "" : " ");
    return [];
  }

  for await (const lines of readLineBatches(path)) yield lines.flatMap(take);
  yield finish();
}
