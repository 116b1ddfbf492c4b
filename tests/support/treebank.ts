import { tokenize } from "@morphgrid/corpora";

/** A CoNLL-U row from `id form lemma upos feats head`, of which the last may be left out. */
export function row(text: string, misc = "_"): string {
  const [id, form, lemma = "_", upos = "_", feats = "_", head = "_"] = text.split(" ");
  return [id, form, lemma, upos, "_", feats, head, "_", "_", misc].join("\t");
}

const CASES = { ssa: "Ine", sta: "Ela", lla: "Ade", n: "Gen", "": "Nom" };

function analyse(word: string): string {
  if (/^\W$/.test(word)) return `${word} PUNCT`;
  if (["the", "in", "from", "on", "of"].includes(word)) return `${word} ${word === "the" ? "DET" : "ADP"}`;
  const [suffix, name] = Object.entries(CASES).find(([ending]) => word.endsWith(ending)) as [string, string];
  return `${word.slice(0, word.length - suffix.length)} NOUN Case=${name}|Number=Sing`;
}

/** Sentences of the toy languages as a treebank. */
export function toyTreebank(sentences: readonly string[]): string[] {
  return sentences.flatMap((text) => [
    `# text = ${text}`,
    ...tokenize(text).words.map((word, i) => row(`${i + 1} ${word} ${analyse(word)}`)),
    "",
  ]);
}
