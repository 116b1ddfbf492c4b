import { basename } from "node:path";
import { COMPRESSED, InputError, listMembers } from "@morphgrid/common";
import { baseLanguage, findLanguages, isPlainLanguage, type Languages } from "../languages.ts";
import type { FileRef, Opus } from "../settings.ts";
import { type DownloadWatcher, download } from "./download.ts";

const FLORES = {
  urls: ["https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz"],
  sha256: "b8b0b76783024b85797e5cc75064eb83fc5288b41e9654dabc7be6ae944011f6",
};

/** Where Universal Dependencies has another code for a language than its shortest. */
const TREEBANK_CODES: Record<string, string> = {
  se: "sme",
  ku: "kmr",
  fil: "tl",
  bua: "bxr",
  qu: "quz",
  kv: "kpv",
  gba: "gya",
  apc: "ajp",
  nb: "no",
  nn: "no",
};
/** How it names the parts of a training file that is too large for GitHub. */
const TREEBANK_PARTS = [[..."abcdefghij"], ["a-1", "a-2", "b-1", "b-2"]];

/** The local path of a file that may have to be fetched first. */
export async function fetchFile(file: FileRef, language: string, watcher: DownloadWatcher): Promise<string> {
  if (typeof file === "string") return file;
  if ("url" in file) {
    const path = await download({ urls: [file.url], sha256: file.sha256 }, watcher);
    return file.member ? `${path}#${file.member}` : path;
  }
  const treebank = `UD_${file.ud.replace(/^UD_/, "")}`;
  const base = baseLanguage(language);
  const codes = new Set([TREEBANK_CODES[base] ?? base, base, language.split(/[-_]/)[0].toLowerCase()]);
  const folder = `https://raw.githubusercontent.com/UniversalDependencies/${treebank}/r${file.version}`;
  const stems = [...codes].map(
    (code) => `${folder}/${code}_${treebank.split("-").at(-1)?.toLowerCase()}-ud-${file.split}`,
  );
  return download(
    {
      urls: stems.map((stem) => `${stem}.conllu`),
      parts: TREEBANK_PARTS.map((parts) => parts.map((part) => `${stems[0]}-${part}.conllu`)),
      sha256: file.sha256,
      advice: "Check that the treebank has this release and split.",
    },
    watcher,
  );
}

/** A stated script or region is never given up. */
function opusSpellings(code: string): string[] {
  const written = code.replaceAll("-", "_");
  const short = written.replace(/^[a-z]+/i, baseLanguage);
  return [...new Set([written, ...(isPlainLanguage(code) ? [baseLanguage(code)] : [short, short.toLowerCase()])])];
}

/** OPUS nearly always sorts a pair's codes, but spells them as each corpus does: `sw` in one, `swh` in another. */
export async function fetchOpus(opus: Opus, languages: Languages, watcher: DownloadWatcher): Promise<[string, string]> {
  const written = [languages.source, languages.target].map((code) => code.replaceAll("-", "_"));
  const spellings = opus.languages
    ? [opus.languages]
    : opusSpellings(languages.source).flatMap((source) =>
        opusSpellings(languages.target).map((target) => [source, target]),
      );
  const pairs = new Set(
    spellings.flatMap((codes) => [codes.toSorted(), codes.toSorted().reverse()].map((order) => order.join("-"))),
  );
  const urls = [...pairs].map(
    (pair) => `https://object.pouta.csc.fi/OPUS-${opus.opus}/${opus.version}/moses/${pair}.txt.zip`,
  );
  const advice =
    'Check the name and version at opus.nlpl.eu. If it spells a language otherwise, add "languages: [en, swh]" or the like.';
  const archive = await download({ urls, sha256: opus.sha256, advice }, watcher);
  const [source, target] = opus.languages ?? written;
  return findMosesPair(archive, await listMembers(archive), { source, target });
}

/** The two members of an archive whose names end in the languages' codes. */
export function findMosesPair(archive: string, names: readonly string[], languages: Languages): [string, string] {
  const endings = names.map((name) => name.replace(COMPRESSED, "").split(".").at(-1) ?? "");
  const found = findLanguages(endings, languages);
  if (!found || found.some((i) => endings.lastIndexOf(endings[i]) !== i)) {
    const list = names.slice(0, 6).join(", ");
    throw new InputError(
      `${archive} does not hold one .${languages.source} and one .${languages.target} file, but ${list}. Name members as "${archive}#NAME".`,
    );
  }
  return [`${archive}#${names[found[0]]}`, `${archive}#${names[found[1]]}`];
}

export async function fetchFlores(
  split: string,
  languages: Languages,
  watcher: DownloadWatcher,
): Promise<[string, string]> {
  return findFloresPair(await download(FLORES, watcher), split, languages);
}

/** Its files are `flores200_dataset/devtest/fin_Latn.devtest` and so on. */
export async function findFloresPair(archive: string, split: string, languages: Languages): Promise<[string, string]> {
  const names = (await listMembers(archive)).filter((name) => name.endsWith(`.${split}`));
  const found = findLanguages(
    names.map((name) => basename(name, `.${split}`)),
    languages,
  );
  if (!found)
    throw new InputError(`FLORES-200 lacks ${languages.source} or ${languages.target}. Its codes look like fin_Latn.`);
  return [`${archive}#${names[found[0]]}`, `${archive}#${names[found[1]]}`];
}
