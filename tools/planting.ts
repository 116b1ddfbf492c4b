import { join } from "node:path";
import { seededRandom } from "@morphgrid/common";
import { type Bitext, checkBitext, type Finding, type Languages, openCorpus, type PairInput } from "@morphgrid/corpora";

export interface Sides extends Languages {
  sources: string[];
  targets: string[];
}

/** The corpora that the check is measured on, by their paths in a folder of public data. */
export const CORPORA: Record<string, [source: string, target: string, ...files: string[]]> = {
  "Tatoeba, English–Finnish": ["en", "fi", "tatoeba-en-fi-split/train.tsv.gz"],
  "WMT20, Upper Sorbian–German": ["hsb", "de", "wmt20-hsb-de/train.hsb-de.hsb.gz", "wmt20-hsb-de/train.hsb-de.de.gz"],
  "MAFAND, English–Swahili": ["en", "sw", "mafand/en-swa/train.en.gz", "mafand/en-swa/train.swa.gz"],
  "NTREX, English–Tamil": ["en", "ta", "ntrex128/newstest2019-src.eng.txt.gz", "ntrex128/newstest2019-ref.tam.txt.gz"],
  "NTREX, English–Kazakh": ["en", "kk", "ntrex128/newstest2019-src.eng.txt.gz", "ntrex128/newstest2019-ref.kaz.txt.gz"],
};

export async function loadSides(folder: string, [source, target, ...files]: (typeof CORPORA)[string]): Promise<Sides> {
  const [first, second] = files.map((file) => join(folder, file));
  const input: PairInput = second ? { source: first, target: second } : first;
  const sides: Sides = { source, target, sources: [], targets: [] };
  for await (const pairs of (await openCorpus(input, sides)).read()) {
    for (const pair of pairs) {
      sides.sources.push(pair.source);
      sides.targets.push(pair.target);
    }
  }
  return sides;
}

export async function findingsOf({ source, target, sources, targets }: Sides): Promise<Finding[]> {
  const bitext: Bitext = {
    name: "corpus",
    languages: { source, target },
    lineAligned: true,
    async *read() {
      yield sources.map((text, i) => ({ line: i + 1, source: text, target: targets[i] }));
    },
  };
  return (await checkBitext(bitext)).findings;
}

export async function misalignments(sides: Sides): Promise<Finding[]> {
  return (await findingsOf(sides)).filter(({ kind }) => kind === "misaligned");
}

/**
 * Shifts one random stretch of 200 to 600 lines by one to three, on either side and in either
 * direction. Gives how far off the check's worse end is, or Infinity if it finds nothing there.
 */
export async function plantAndFind(sides: Sides, seed: number): Promise<{ from: number; to: number; error: number }> {
  const random = seededRandom(seed);
  const pick = (count: number): number => Math.floor(random() * count);
  const length = 200 + pick(401);
  const start = pick(sides.sources.length - length);
  const side = pick(2) ? "sources" : "targets";
  const shift = (1 + pick(3)) * (pick(2) ? 1 : -1);
  const stretch = sides[side].slice(start, start + length);
  const planted = sides[side].toSpliced(start, length, ...stretch.slice(shift), ...stretch.slice(0, shift));
  const [from, to] = [start + 1, start + length];
  const found = await misalignments({ ...sides, [side]: planted });
  return {
    from,
    to,
    error: Math.min(...found.map((finding) => Math.max(Math.abs(finding.from - from), Math.abs(finding.to - to)))),
  };
}
