import type { Pair } from "../formats/reader.ts";

const RANGE = "<range>";

function joined(above: string, text = ""): string {
  return text === RANGE || text === "" ? above : `${above} ${text}`.trimStart();
}

/** In Bible corpora, a line that says `<range>` has its verse in the line above. Such lines are merged on both sides. */
export async function* mergeRanges(batches: AsyncGenerator<Pair[]>): AsyncGenerator<Pair[]> {
  let above: Pair | undefined;
  for await (const pairs of batches) {
    const whole: Pair[] = [];
    for (const pair of pairs) {
      if (pair.source !== RANGE && pair.target !== RANGE) {
        if (above) whole.push(above);
        above = pair;
        continue;
      }
      above ??= { ...pair, source: "", target: "" };
      above = {
        ...above,
        source: joined(above.source, pair.source),
        target: joined(above.target, pair.target),
        alternatives: above.alternatives?.map((text, i) => joined(text, pair.alternatives?.[i])),
      };
    }
    yield whole;
  }
  if (above) yield [above];
}
