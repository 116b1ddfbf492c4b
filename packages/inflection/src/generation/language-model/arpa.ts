import { displayName, InputError, joinLines, plural, readLineBatches, sum } from "@morphgrid/common";
import { IMPOSSIBLE, LanguageModel, ROOT } from "./model.ts";

/** About 3 GB in memory. */
const MAX_GRAMS = 30_000_000;
const MAX_ORDER = 10;

export function* formatArpa(model: LanguageModel): Generator<string> {
  const sections = Array.from({ length: model.order }, (): number[] => []);
  for (const [gram, logProb] of model.logProbs.entries())
    if (!Number.isNaN(logProb)) sections[model.lengths.get(gram) - 1].push(gram);
  const number = (value: number): number => Number(value.toFixed(6));
  yield joinLines(["\\data\\", ...sections.map(({ length }, i) => `ngram ${i + 1}=${length}`)]);
  for (const [i, grams] of sections.entries()) {
    yield `\n\\${i + 1}-grams:\n`;
    for (let at = 0; at < grams.length; at += 10_000) {
      const rows = grams.slice(at, at + 10_000).map((gram) => {
        const words = model.wordsOf(gram).map((word) => model.words.texts[word]);
        const backoff = i + 1 < model.order ? `\t${number(model.backoffs[gram])}` : "";
        return `${number(model.logProbs[gram])}\t${words.join(" ")}${backoff}`;
      });
      yield joinLines(rows);
    }
  }
  yield "\n\\end\\\n";
}

/** Reads the files of SRILM, KenLM and IRSTLM, and our own. */
export async function readArpa(path: string): Promise<LanguageModel> {
  const declared: number[] = [];
  let model: LanguageModel | undefined;
  let [line, length, found, started] = [0, 0, 0, false];
  const refuse = (message: string): InputError => new InputError(`${displayName(path)}:${line || 1}: ${message}.`);

  function readCount(text: string): void {
    const [, order, count] = /^ngram\s+(\d+)\s*=\s*(\d+)$/i.exec(text) ?? [];
    if (Number(order) !== declared.length + 1)
      throw refuse(`expected "ngram ${declared.length + 1}=COUNT", or "\\1-grams:"`);
    declared.push(Number(count));
    if (sum(declared) > MAX_GRAMS || declared.length > MAX_ORDER)
      throw refuse(`a language model may have 30 million n-grams, of ${MAX_ORDER} words at most`);
  }

  function readGram(text: string, into: LanguageModel): void {
    const [first, ...rest] = text.split(/[ \t]+/);
    const [logProb, backoff] = [first, rest[length] ?? "0"].map((field) =>
      /^-inf/i.test(field) ? IMPOSSIBLE : Number(field),
    );
    if (rest.length < length || rest.length > length + 1 || !Number.isFinite(logProb + backoff))
      throw refuse(`expected a log-probability, ${plural(length, "word")}, and perhaps a back-off weight`);
    if (++found > declared[length - 1])
      throw refuse(`the header declares only ${plural(declared[length - 1], `${length}-gram`)}`);
    const gram = rest.slice(0, length).reduce((parent, word) => into.extend(parent, into.words.id(word)), ROOT);
    [into.logProbs[gram], into.backoffs[gram]] = [logProb, backoff];
  }

  for await (const lines of readLineBatches(path)) {
    for (const raw of lines) {
      line++;
      const text = raw.replace(/^[ \t]+|[ \t]+$/g, "");
      if (!started) started = text.toLowerCase() === "\\data\\";
      else if (text.startsWith("\\")) {
        if (found < (declared[length - 1] ?? 0))
          throw refuse(`the header declares ${plural(declared[length - 1], `${length}-gram`)}, but there are ${found}`);
        const due = model && length === declared.length ? "\\end\\" : `\\${length + 1}-grams:`;
        if (text.toLowerCase() !== due || declared.length === 0)
          throw refuse(`expected ${declared.length ? due : "ngram 1=COUNT"}`);
        if (model && length === declared.length) return model;
        model ??= new LanguageModel(declared.length);
        [length, found] = [length + 1, 0];
      } else if (text !== "") model ? readGram(text, model) : readCount(text);
    }
  }
  throw refuse(started ? "the file ends before \\end\\" : "not an ARPA file: it has no \\data\\ line");
}
