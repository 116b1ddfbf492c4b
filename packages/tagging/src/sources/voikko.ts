import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { groupBy, hashFile, InputError, joinLines, lastWords, listFolder, sha256 } from "@morphgrid/common";
import { type Analysis, joinFeats, NOTHING } from "../analysis.ts";
import { byWord, UNKNOWN_WORD } from "./analysed.ts";
import type { Annotator } from "./annotated.ts";

type Reading = Record<string, string | undefined>;

function table(text: string): Map<string | undefined, string> {
  return new Map(
    text
      .trim()
      .split(/\s+/)
      .map((pair) => pair.split(":") as [string, string]),
  );
}

const CLASSES = table(`
  nimisana:NOUN laatusana:ADJ nimisana_laatusana:ADJ teonsana:VERB seikkasana:ADV asemosana:PRON suhdesana:ADP
  huudahdussana:INTJ sidesana:CCONJ etunimi:PROPN sukunimi:PROPN paikannimi:PROPN nimi:PROPN kieltosana:AUX
  lyhenne:X lukusana:NUM etuliite:X`);

/** Voikko's attributes, with their names and values in UD. A value that is not listed stays as it is. */
const FEATURES: Record<string, [name: string, values?: Map<string | undefined, string>]> = {
  SIJAMUOTO: [
    "Case",
    table(`nimento:Nom omanto:Gen osanto:Par olento:Ess tulento:Tra kohdanto:Acc sisaolento:Ine sisaeronto:Ela
      sisatulento:Ill ulkoolento:Ade ulkoeronto:Abl ulkotulento:All vajanto:Abe seuranto:Com keinonto:Ins`),
  ],
  NUMBER: ["Number", table("singular:Sing plural:Plur")],
  PERSON: ["Person"],
  TENSE: ["Tense", table("present_simple:Pres past_imperfective:Past")],
  MOOD: ["Mood", table("indicative:Ind conditional:Cnd imperative:Imp potential:Pot")],
  PARTICIPLE: ["PartForm"],
  COMPARISON: ["Degree", table("positive:Pos comparative:Cmp superlative:Sup")],
  NEGATIVE: ["Connegative", table("true:Yes false:No both:Either")],
  POSSESSIVE: ["Possessor"],
  FOCUS: ["Clitic"],
  KYSYMYSLIITE: ["Question", table("true:Yes")],
};

/** Voikko sees no context, so this ranks its readings: common words before names, and plain forms before rare ones. */
function strangeness(word: string, reading: Reading): number {
  const signs = [
    CLASSES.get(reading.CLASS) === "PROPN" && word === word.toLowerCase(),
    ["olento", "keinonto", "seuranto", "vajanto"].includes(reading.SIJAMUOTO ?? ""),
    reading.POSSESSIVE,
    reading.FOCUS,
    reading.PARTICIPLE === "past_passive" && reading.NUMBER === "plural",
    reading.MOOD === "potential",
  ];
  const compounded = reading.STRUCTURE?.split("=").length ?? 0;
  return (
    signs.filter(Boolean).length + compounded - (["asemosana", "kieltosana"].includes(reading.CLASS ?? "") ? 0.5 : 0)
  );
}

/** Voikko gives a participle as its own base form. Its verb is the last base among its parts, as in `+ol(olla)+l+ut`. */
function verbOf({ PARTICIPLE, WORDBASES = "" }: Reading): string | undefined {
  const [, start, verb] =
    (PARTICIPLE && /^(.*)\+[^+(]*\(([^()+]*[aä])\)(?:\+[^()]*(?:\(\+[^()]*\))?)+$/.exec(WORDBASES)) || [];
  return verb && (start.replace(/\([^()]*\)|\+/g, "") + verb).replaceAll("=", "");
}

function analysisOf(word: string, readings: Reading[] = []): Analysis {
  const [best] = readings.toSorted((a, b) => strangeness(word, a) - strangeness(word, b));
  if (!best)
    return {
      lemma: word,
      upos: /\p{L}/u.test(word) ? UNKNOWN_WORD : /\p{N}/u.test(word) ? "NUM" : "PUNCT",
      feats: NOTHING,
    };
  const features = Object.entries(FEATURES).flatMap(([key, [name, values]]) =>
    best[key] === undefined ? [] : `${name}=${values?.get(best[key]) ?? best[key]}`,
  );
  const verb = verbOf(best);
  return {
    lemma: verb ?? best.BASEFORM ?? word,
    upos: verb ? "VERB" : (CLASSES.get(best.CLASS) ?? "X"),
    feats: joinFeats(features, "|"),
  };
}

async function analyse(words: readonly string[]): Promise<Analysis[]> {
  const { execa } = await import("execa");
  const input = joinLines(words.filter((word) => /^[\p{L}\p{N}][\p{L}\p{N}:'’-]{0,99}$/u.test(word)));
  const result = await execa("voikkospell", ["-M", "-d", "fi"], {
    input,
    env: { LC_ALL: "C.UTF-8" },
    maxBuffer: 5e8,
    reject: false,
  });
  if (result.failed) {
    const cause = result.code === "ENOENT" ? "is not installed" : lastWords(result);
    throw new InputError(`voikkospell ${cause}. It comes with "apt install libvoikko-dev voikko-fi".`);
  }
  const rows = groupBy(result.stdout.matchAll(/^A\((.*?)\):(\d+):(\w+)=(.*)$/gm), ([, word]) => word);
  return words.map((word) => {
    const readings = [...groupBy(rows.get(word) ?? [], ([, , number]) => number).values()];
    return analysisOf(
      word,
      readings.map((own) => Object.fromEntries(own.map(([, , , key, value]) => [key, value]))),
    );
  });
}

/** Changes when the library or a dictionary does. These are the folders in which libvoikko looks. */
export async function identifyVoikko(): Promise<string> {
  const { execa } = await import("execa");
  const parts = [(await execa("voikkospell", ["--version"], { reject: false })).stdout];
  const given = process.env.VOIKKO_DICTIONARY_PATH?.split(delimiter) ?? [];
  for (const root of [...given, join(homedir(), ".voikko"), "/etc/voikko", "/usr/lib/voikko", "/usr/share/voikko"]) {
    for (const folder of listFolder(join(root, "5")).filter((name) => name.startsWith("mor-"))) {
      const files = listFolder(join(root, "5", folder)).filter((name) => name.endsWith(".vfst"));
      for (const name of files) parts.push(await hashFile(join(root, "5", folder, name)));
    }
  }
  return sha256(parts.join("\n")).slice(0, 20);
}

/** Finnish, by the Voikko analyser. */
export function fromVoikko(): Annotator {
  return byWord(analyse);
}
